// Marks new notes as memories. Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (n:Note {workspace: $workspace, id: id}) USING INDEX SEEK n:Note(workspace, id)
SET n:Memory
