// Adds dependencies, and for those that block, their edge in the cycle check.
// Takes $workspace, $rows of from_id, to_id, kind, plain and times.
UNWIND $rows AS row
MATCH (a:Item {workspace: $workspace, id: row.from_id})
MATCH (b:Item {workspace: $workspace, id: row.to_id})
CREATE (a)-[d:$(row.kind)]->(b)
{{ set(d) }}
WITH row WHERE row.kind = 'BLOCKS' AND row.plain.trusted
{{ blocker_moments(row) }}
CREATE (entry)-[:AFTER]->(finish)
