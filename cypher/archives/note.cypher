// A workspace's notes, for an export.
// Takes $workspace, $ranges and $limit, and gives key and records, as graph/records/exporting.py says.
UNWIND $ranges AS range
CALL (range) {
  MATCH (x:Note) USING INDEX SEEK x:Note(workspace, id)
  WHERE x.workspace = $workspace AND range[0] <= x.id <= range[1]
  RETURN x, x.id AS key ORDER BY x.workspace, x.id LIMIT $limit
}
RETURN key, [{{ note(x) }}] AS records
