// Removes dependencies. Both ends are found first, so that Neo4j looks for an edge from the end
// that has fewer. Takes $workspace, $rows of from_id, to_id and kind.
UNWIND $rows AS row
MATCH (a:Item {workspace: $workspace, id: row.from_id})
MATCH (b:Item {workspace: $workspace, id: row.to_id})
CALL (a, b, row) {
  MATCH (a)-[{{ dependency_kinds(d) }}]->(b) WHERE type(d) = row.kind
  DELETE d
}
WITH row WHERE row.kind = 'BLOCKS'
{{ blocker_moments(row) }}
CALL (entry, finish) {
  MATCH (entry)-[wait:AFTER]->(finish)
  DELETE wait
}
