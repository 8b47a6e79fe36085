// Enrols or changes actors. Takes $workspace, $rows.
UNWIND $rows AS row
MERGE (a:Actor {workspace: $workspace, id: row.plain.id})
{{ set(a) }}
