// Deletes items with all that hangs on them, but for events and claims. Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (i:Item {workspace: $workspace, id: id})-[:ENTRY]->(entry)
CALL (i) {
  MATCH (i)<-[:ON]-(n:Note)
  DETACH DELETE n
}
CALL (i) {
  MATCH (i)<-[:OF]-(part)
  DETACH DELETE part
}
DETACH DELETE i, entry
