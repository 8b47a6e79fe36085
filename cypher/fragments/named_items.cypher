// Binds the items that $search names: by their ids, by their parent, or as a tree.
CALL () {
  UNWIND $search.ids AS id
  MATCH (this:Item {workspace: $workspace, id: id}) USING INDEX SEEK this:Item(workspace, id)
  RETURN this
  UNION ALL
  UNWIND [$search.parent_id] AS id
  MATCH (top:Item {workspace: $workspace, id: id}) USING INDEX SEEK top:Item(workspace, id)
  MATCH (top)<-[:CHILD_OF]-(this) RETURN this
  UNION ALL
  UNWIND [$search.top_id] AS id
  MATCH (top:Item {workspace: $workspace, id: id}) USING INDEX SEEK top:Item(workspace, id)
  MATCH (top)<-[:CHILD_OF*0..]-(this) RETURN this
}
