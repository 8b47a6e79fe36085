// Binds the first $limit items after $after that can be claimed at `now`, best first. It costs the
// same at any size: ordering by every column of the index spares the sort. The cursor is compared
// as a list, since the planner may split an OR into two seeks and sort their union.
UNWIND $queues AS queue
CALL (queue, now) {
  MATCH (this:Item) USING INDEX SEEK this:Item(workspace, queue, rank, number)
  WHERE this.workspace = $workspace AND this.queue = queue AND this.rank >= $after[0]
    AND this.number > 0 AND [this.rank, this.number] > $after
    AND {{ is_offered(this) }}
  RETURN this ORDER BY this.workspace, this.queue, this.rank, this.number LIMIT $limit
}
WITH this ORDER BY this.rank, this.number LIMIT $limit
