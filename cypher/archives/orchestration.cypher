// The orchestration of a workspace's items, for an export. Takes $workspace. Gives record.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, id)
WHERE i.workspace = $workspace AND i.id >= ''
MATCH (i)<-[:OF]-(x:Orchestration)
RETURN {{ orchestration(x) }} AS record
