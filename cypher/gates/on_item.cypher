// The gates of each item, oldest first. Takes $keys. Gives key and record, a list.
UNWIND $keys AS key
MATCH (i:Item {workspace: $workspace, id: key})
RETURN key, COLLECT {
  MATCH (i)<-[:GUARDS]-(g) WHERE {{ shown(g) }}
  WITH g ORDER BY g.seq
  RETURN {{ gate(g) }}
} AS record
