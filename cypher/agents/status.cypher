// Agents' session statuses, by their actor's id. Takes $keys, $now. Gives key and record.
UNWIND $keys AS key
MATCH (g:Agent {workspace: $workspace, id: key}) USING INDEX SEEK g:Agent(workspace, id)
RETURN key, {{ session_status(g) }} AS record
