// Binds the notes on `owner` after the event `since`. Unless $superseded is set, only the current
// ones: now, or at the event $then.
MATCH (this:Note) USING INDEX SEEK this:Note(workspace, item_id, seq)
WHERE this.workspace = $workspace AND this.item_id = owner AND this.seq > since
  AND ($key IS NULL OR this.key = $key)
  AND ($superseded OR ({{ valid(this) }} AND CASE WHEN $then IS NULL
    THEN this.superseded_by_id IS NULL
    ELSE this.seq <= $then AND NOT this.id IN $superseded_then END))
