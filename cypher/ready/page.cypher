// A page of the ready queue, at the same cost at any size: ordering by every column of the
// index spares the sort. The cursor is compared as a list, since the planner may split an OR
// into two seeks and sort their union. Takes $queues, $filter, $after, $limit, and $sieved,
// which adds a row with no record for each withheld item. Gives id, cursor, record.
UNWIND $queues AS queue
CALL (queue) {
  MATCH (i:Item) USING INDEX SEEK i:Item(workspace, queue, rank, number)
  WHERE i.workspace = $workspace AND i.queue = queue AND i.rank >= $after[0] AND i.number > 0
    AND [i.rank, i.number] > $after
    AND ({{ shown(i) }} OR $sieved) AND {{ offered(i) }}
  RETURN i ORDER BY i.workspace, i.queue, i.rank, i.number LIMIT $limit
}
WITH i ORDER BY i.rank, i.number LIMIT $limit
RETURN i.id AS id, [i.rank, i.number] AS cursor,
  CASE WHEN {{ shown(i) }} THEN {{ item(i) }} END AS record
