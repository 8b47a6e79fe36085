// One item from each lane of the queue `this`, by one seek for each. It stops after 1,000 lanes.
// The last element is null if those were all.
reduce(heads = [], step IN range(0, 1000) |
  CASE WHEN step > 0 AND heads[-1] IS NULL THEN heads ELSE heads + [head([
    passed IN [coalesce(heads[-1].lane, '')] | head(COLLECT {
      MATCH (next:Item) USING INDEX SEEK next:Item(workspace, queue, lane, rank, number)
      WHERE next.workspace = $workspace AND next.queue = this AND next.lane > passed
        AND next.rank >= 0 AND next.number > 0
      RETURN next ORDER BY next.workspace, next.queue, next.lane LIMIT 1
    })
  ])] END
)
