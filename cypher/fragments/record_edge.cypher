// One of a declared record's edges. If the node at its end is missing, so is the edge.
CALL (x) {
  MATCH (x)-[old:<type>]->(target) WHERE target.id <> coalesce(x.<field>, '')
  DELETE old
}
CALL (x) {
  MATCH (target:<target> {workspace: $workspace, id: x.<field>})
  USING INDEX SEEK target:<target>(workspace, id)
  MERGE (x)-[:<type>]->(target)
}
