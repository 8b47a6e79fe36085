// The protected state of items. It holds nothing that was withdrawn.
// Takes $keys. Gives key and record.
UNWIND $keys AS key
MATCH (i:Item {workspace: $workspace, id: key}) USING INDEX SEEK i:Item(workspace, id)
MATCH (i)<-[:OF]-(x:TaskState) WHERE {{ within(i) }}
RETURN key, {{ state(x) }} AS record
