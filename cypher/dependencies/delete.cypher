// Removes dependencies. Takes $workspace, $rows of from_id, to_id and kind.
UNWIND $rows AS row
MATCH (a:Item {workspace: $workspace, id: row.from_id})
MATCH (b:Item {workspace: $workspace, id: row.to_id})
MATCH (a)-[d]->(b) WHERE type(d) = row.kind
DELETE d
WITH a, b, row WHERE row.kind = 'BLOCKS'
MATCH (b)-[:ENTRY]->()-[wait:AFTER]->(a)
DELETE wait
