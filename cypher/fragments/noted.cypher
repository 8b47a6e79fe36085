// Binds the notes on `owner` after the event `since`, and their item `i`.
MATCH (i:Item {workspace: $workspace, id: owner})
MATCH (this:Note) USING INDEX SEEK this:Note(workspace, item_id, seq)
WHERE this.workspace = $workspace AND this.item_id = owner AND this.seq > since
  AND ($key IS NULL OR this.key = $key) AND ($superseded OR this.superseded_by_id IS NULL)
