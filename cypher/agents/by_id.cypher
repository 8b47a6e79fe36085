// Agents by their actor's id. Takes $keys. Gives key and record, which is null if withheld.
UNWIND $keys AS key
MATCH (g:Agent {workspace: $workspace, id: key}) USING INDEX SEEK g:Agent(workspace, id)
RETURN key, CASE WHEN {{ shown(g) }} THEN {{ agent(g) }} END AS record
