// A workspace's dependencies, for an export, by the item that they lead to.
// Takes $workspace, $ranges and $limit, and gives key and records, as graph/records/exporting.py says.
UNWIND $ranges AS range
CALL (range) {
  MATCH (x:Item) USING INDEX SEEK x:Item(workspace, id)
  WHERE x.workspace = $workspace AND range[0] <= x.id <= range[1]
  RETURN x, x.id AS key ORDER BY x.workspace, x.id LIMIT $limit
}
RETURN key, COLLECT {
  MATCH (x)<-[{{ dependency_kinds(d) }}]-()
  RETURN d {
    from_id: startNode(d).id, to_id: endNode(d).id, kind: type(d), .unblock_at,
    attribution: {{ attribution(d) }}
  } ORDER BY d.seq
} AS records
