// The protected state of each item's ancestors, nearest first. A host's notes bind all below them,
// so this is the one read that a scope doesn't limit. Its reader keeps only those notes.
// Takes $keys. Gives key and record: a list of each state, and whether its item is in scope.
UNWIND $keys AS key
MATCH (start:Item {workspace: $workspace, id: key})
RETURN key, COLLECT {
  MATCH path = (start)-[:CHILD_OF*1..]->(above)
  WITH above, min(length(path)) AS depth
  MATCH (above)<-[:OF]-(x:TaskState)
  WITH above, x ORDER BY depth
  RETURN [{{ state(x) }}, {{ within(above) }}]
} AS record
