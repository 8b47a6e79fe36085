// A workspace's agents, for an export, each after its manager. Takes $workspace. Gives record.
MATCH (x:Agent) USING INDEX SEEK x:Agent(workspace, seq)
WHERE x.workspace = $workspace AND x.seq >= 0
WITH x ORDER BY x.workspace, x.seq
RETURN {{ agent(x) }} AS record
