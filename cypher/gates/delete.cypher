// Removes gates. Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (g:Gate {workspace: $workspace, id: id}) USING INDEX SEEK g:Gate(workspace, id)
DETACH DELETE g
