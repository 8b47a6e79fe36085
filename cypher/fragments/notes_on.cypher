// Binds the notes on `owner` after the event `since`, as far as they were written by $written_by.
MATCH (this:Note) USING INDEX SEEK this:Note(workspace, item_id, seq)
WHERE this.workspace = $workspace AND this.item_id = owner AND this.seq > since
  AND ($key IS NULL OR this.key = $key) AND coalesce(this.created_at <= $written_by, true)
  AND {{ is_current(this) }}
