// A workspace's dependencies, for an export. Takes $workspace. Gives record.
MATCH (x:Item) USING INDEX SEEK x:Item(workspace, id)
WHERE x.workspace = $workspace AND x.id >= ''
CALL (x) {
  MATCH (x)<-[{{ dependency_kinds(d) }}]-()
  RETURN d ORDER BY d.seq
}
RETURN d {
  from_id: startNode(d).id, to_id: endNode(d).id, kind: type(d), .unblock_at,
  attribution: {{ attribution(d) }}
} AS record
