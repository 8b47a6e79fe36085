// Joins attempts to what they were briefed with. Takes $workspace, $rows of attempt_id and note_ids.
UNWIND $rows AS row
MATCH (a:Attempt {workspace: $workspace, id: row.attempt_id}) USING INDEX SEEK a:Attempt(workspace, id)
UNWIND row.note_ids AS id
MATCH (n:Note {workspace: $workspace, id: id}) USING INDEX SEEK n:Note(workspace, id)
MERGE (a)-[:BRIEFED_WITH]->(n)
