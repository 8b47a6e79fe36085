// Binds the item or the note that has this `kind` and `id`.
CALL (kind, id) {
  WITH * WHERE kind = 'ITEM'
  MATCH (this:Item {workspace: $workspace, id: id}) USING INDEX SEEK this:Item(workspace, id)
  RETURN this
  UNION ALL
  WITH * WHERE kind <> 'ITEM'
  MATCH (this:Note {workspace: $workspace, id: id}) USING INDEX SEEK this:Note(workspace, id)
  RETURN this
}
