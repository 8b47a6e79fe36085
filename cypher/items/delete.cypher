// Deletes items with their notes and edges. Events and claims stay. Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (i:Item {workspace: $workspace, id: id})-[:ENTRY]->(entry)
CALL (i) {
  MATCH (i)<-[:ON]-(n:Note)
  DETACH DELETE n
}
DETACH DELETE i, entry
