// Matches the items of `queue` that come after $after, with a rank from `low` to below `high`.
MATCH (this:Item) USING INDEX SEEK this:Item(workspace, queue, rank, number)
WHERE this.workspace = $workspace AND this.queue = queue AND low <= this.rank < high
  AND this.number > 0 AND [this.rank, this.number] > $after
