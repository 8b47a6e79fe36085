// A page of each item's children, in the order made. Takes $owners, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (:Item {workspace: $workspace, id: owner})<-[:CHILD_OF]-(i)
  WHERE i.number > $after[0] AND {{ shown(i) }}
  RETURN i ORDER BY i.number LIMIT $limit
}
RETURN owner, {{ item(i) }} AS record, [i.number] AS cursor
