// A workspace's actors, for an export. Takes $workspace. Gives record.
MATCH (x:Actor) USING INDEX SEEK x:Actor(workspace, id)
WHERE x.workspace = $workspace AND x.id >= ''
WITH x ORDER BY x.workspace, x.id
RETURN {{ actor(x) }} AS record
