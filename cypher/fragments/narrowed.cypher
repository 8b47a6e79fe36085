// Binds the items that pass a $filter which names ids, a parent, an ancestor or a holder,
// without reading the rest of the workspace.
CALL () {
  UNWIND $filter.ids AS id
  MATCH (this:Item {workspace: $workspace, id: id}) RETURN this
  UNION
  MATCH (:Item {workspace: $workspace, id: $filter.parent_id})<-[:CHILD_OF]-(this) RETURN this
  UNION
  MATCH (:Item {workspace: $workspace, id: $filter.under})<-[:CHILD_OF*]-(this) RETURN this
  UNION
  MATCH (this:Item {workspace: $workspace, holder_id: $filter.claimed_by})
  USING INDEX SEEK this:Item(workspace, holder_id)
  RETURN this
}
WITH this WHERE {{ matches(this) }}
