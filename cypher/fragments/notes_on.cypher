// Binds the notes on `owner` after the event `since`. Unless $superseded is set, only the current
// ones: now, or at the event $then.
MATCH (this:Note) USING INDEX SEEK this:Note(workspace, item_id, seq)
WHERE this.workspace = $workspace AND this.item_id = owner AND this.seq > since
  AND ($key IS NULL OR this.key = $key)
  AND ($superseded OR ({{ valid(this) }} AND this.seq <= coalesce($then, this.seq) AND CASE
    WHEN coalesce(this.id IN $superseded_then, this.superseded_by_id IS NOT NULL)
    THEN {{ still_in_force(this) }} ELSE true END))
