// Agents by their channel's id. Takes $keys. Gives key and record, which is null if withheld.
UNWIND $keys AS key
MATCH (g:Agent {workspace: $workspace, channel_id: key})
USING INDEX SEEK g:Agent(workspace, channel_id)
RETURN key, CASE WHEN {{ shown(g) }} THEN {{ agent(g) }} END AS record
