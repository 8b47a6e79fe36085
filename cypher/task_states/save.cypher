// Sets the protected state of items. Takes $workspace, $rows.
UNWIND $rows AS row
MATCH (i:Item {workspace: $workspace, id: row.plain.item_id})
MERGE (i)<-[:OF]-(x:TaskState)
SET x.workspace = $workspace
{{ set(x) }}
