// The orchestration of items. It holds nothing that was withdrawn.
// Takes $keys. Gives key and record.
UNWIND $keys AS key
MATCH (i:Item {workspace: $workspace, id: key}) USING INDEX SEEK i:Item(workspace, id)
MATCH (i)<-[:OF]-(x:Orchestration) WHERE {{ within(i) }}
RETURN key, {{ orchestration(x) }} AS record
