// Binds the items that pass a $filter which names ids, a parent, an ancestor, a holder or
// $few_roles, without reading the rest of the workspace.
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
  UNION
  UNWIND $few_roles AS role
  MATCH (this:Item {workspace: $workspace, role: role})
  USING INDEX SEEK this:Item(workspace, role, number)
  WHERE this.number > 0
  RETURN this
}
WITH this WHERE {{ matches(this) }}
