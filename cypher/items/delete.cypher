// Deletes items. Their events, claims and notes stay, and the log has all else that `undelete`
// needs. Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (i:Item {workspace: $workspace, id: id})-[:ENTRY]->(entry)
DETACH DELETE i, entry
