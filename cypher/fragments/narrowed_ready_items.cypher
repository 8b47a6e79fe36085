// Binds what `ready_items` does, but goes where $search says that the answer lies
// (rules/work/queue_search.py). It looks at the front of the queue first, as far as $search.reach
// allows, since that is the cheapest way to a filter that many items pass.
UNWIND $queues AS queue
UNWIND $search.bands AS band
WITH now, queue, CASE WHEN band[0] < $after[0] THEN $after[0] ELSE band[0] END AS low, band[1] AS high
CALL (now, queue, low, high) {
  CALL (queue, low, high) {
    {{ queued_in_band(early) }}
    WITH early ORDER BY early.workspace, early.queue, early.rank, early.number
    LIMIT $search.reach * ($limit + 8)
    RETURN collect(early) AS nearest
  }
  CALL (now, nearest) {
    UNWIND nearest AS near
    WITH near WHERE NOT {{ is_behind_lease(near) }} AND {{ is_offered(near) }}
    WITH near LIMIT $limit
    RETURN collect(near) AS found
  }
  WITH found, size(nearest) < $search.reach * ($limit + 8) AS is_whole
  WITH found, CASE WHEN is_whole OR size(found) = $limit THEN 'FRONT' ELSE $search.way END AS way
  WITH found, way, CASE WHEN way = 'LANES' THEN {{ lane_heads(queue) }} END AS lanes
  // The whole queue is the shorter way if it has too many lanes, or if it is short and the tree is large.
  WITH found, lanes, CASE
    WHEN way = 'LANES' AND lanes[-1] IS NOT NULL THEN 'QUEUE'
    WHEN way <> 'NAMED' THEN way
    WHEN COUNT { {{ named_items(counted) }} RETURN counted LIMIT 2000 } < 2000 THEN way
    WHEN COUNT { {{ queued_in_band(counted) }} RETURN counted LIMIT 2000 } < 2000 THEN 'QUEUE'
    ELSE way
  END AS way
  // Each source gives its items in order, so one filter and one limit serve them all. Planning the
  // filter is slow.
  UNWIND CASE way WHEN 'LANES' THEN [
    test IN [$search] | [sample IN lanes[..-1]
      WHERE {{ has_type_and_tag(sample) }} AND NOT {{ is_behind_lease(sample) }} | sample.lane]
  ][0] ELSE [way] END + 'LEASED' AS source
  CALL (now, queue, low, high, found, source) {
    CALL (queue, low, high, found, source) {
      UNWIND CASE WHEN source = 'FRONT' THEN found END AS this
      RETURN this
      UNION ALL
      UNWIND CASE WHEN source = 'QUEUE' THEN [source] END AS scanned
      CALL (queue, low, high) {
        {{ queued_in_band(this) }} AND NOT {{ is_behind_lease(this) }}
        RETURN this ORDER BY this.workspace, this.queue, this.rank, this.number
      }
      RETURN this
      UNION ALL
      MATCH (this:Item) USING INDEX SEEK this:Item(workspace, queue, lane, rank, number)
      WHERE this.workspace = $workspace AND this.queue = queue AND this.lane = source
        AND low <= this.rank < high AND this.number > 0 AND [this.rank, this.number] > $after
      RETURN this ORDER BY this.workspace, this.queue, this.lane, this.rank, this.number
      UNION ALL
      CALL (source) {
        UNWIND CASE WHEN source = 'NAMED' THEN [source] END AS walked
        {{ named_items(this) }}
        WITH this WHERE NOT {{ is_behind_lease(this) }}
        RETURN this
        UNION ALL
        // Those that hold a lease, or may borrow one, are not behind it.
        UNWIND CASE WHEN source = 'LEASED' THEN $search.holder_ids END AS id
        MATCH (holder:Item {workspace: $workspace, id: id}) USING INDEX SEEK holder:Item(workspace, id)
        UNWIND [holder] + CASE WHEN id IN $search.lender_ids
          THEN [(holder)<-[:CHILD_OF*]-(borrower) | borrower] ELSE [] END AS this
        RETURN this
      }
      WITH DISTINCT this
      WHERE this.queue = queue AND low <= this.rank < high AND [this.rank, this.number] > $after
      RETURN this ORDER BY this.rank, this.number
    }
    WITH this WHERE {{ is_offered(this) }}
    RETURN this LIMIT $limit
  }
  RETURN this
}
WITH DISTINCT this
WITH this ORDER BY this.rank, this.number LIMIT $limit
