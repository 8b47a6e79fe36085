// A workspace's actors, for an export.
// Takes $workspace, $ranges and $limit, and gives key and records, as graph/records/exporting.py says.
UNWIND $ranges AS range
CALL (range) {
  MATCH (x:Actor) USING INDEX SEEK x:Actor(workspace, id)
  WHERE x.workspace = $workspace AND range[0] <= x.id <= range[1]
  RETURN x, x.id AS key ORDER BY x.workspace, x.id LIMIT $limit
}
RETURN key, [{{ actor(x) }}] AS records
