// Binds the items that $search names: by their ids, by their parent, or as a tree.
CALL () {
  UNWIND $search.ids AS id
  MATCH (this:Item {workspace: $workspace, id: id}) USING INDEX SEEK this:Item(workspace, id)
  RETURN this
  UNION ALL
  MATCH (:Item {workspace: $workspace, id: $search.parent_id})<-[:CHILD_OF]-(this) RETURN this
  UNION ALL
  MATCH (:Item {workspace: $workspace, id: $search.top_id})<-[:CHILD_OF*0..]-(this) RETURN this
}
