// Deletes items. Their events, claims and notes stay, and the log has all else that `undelete`
// needs. Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
MATCH (finish:Finish {workspace: $workspace, id: id})-[:ENTRY]->(entry)
USING INDEX SEEK finish:Finish(workspace, id)
DETACH DELETE i, finish, entry
