// Sets the orchestration of items. Takes $workspace, $rows.
UNWIND $rows AS row
MATCH (i:Item {workspace: $workspace, id: row.plain.item_id})
MERGE (i)<-[:OF]-(x:Orchestration)
SET x.workspace = $workspace
{{ set(x) }}
