// The protected state of a workspace's items, for an export. Takes $workspace. Gives record.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, id)
WHERE i.workspace = $workspace AND i.id >= ''
MATCH (i)<-[:OF]-(x:TaskState)
RETURN {{ task_state(x) }} AS record
