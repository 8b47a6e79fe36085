// Adds or changes gates. Takes $workspace, $rows.
UNWIND $rows AS row
MATCH (i:Item {workspace: $workspace, id: row.plain.item_id})
MERGE (g:Gate {workspace: $workspace, id: row.plain.id})
MERGE (g)-[:GUARDS]->(i)
{{ set(g) }}
