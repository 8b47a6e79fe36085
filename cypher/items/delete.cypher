// Deletes items. Their events, claims and notes stay, and the log has all else that `undelete`
// needs. The node stays too, emptied, with its ABOUT edges: deleting one for each event would need
// more memory than a transaction has. Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
MATCH (finish:Finish {workspace: $workspace, id: id})-[:ENTRY]->(entry)
USING INDEX SEEK finish:Finish(workspace, id)
CALL (i) {
  MATCH (i)-[edge:!ABOUT]-()
  DELETE edge
}
DETACH DELETE finish, entry
REMOVE i:Item
SET i = {workspace: $workspace, id: id, trusted: false}
SET i:DeletedItem
