// A workspace's gates, for an export. Takes $workspace. Gives record.
MATCH (x:Gate) USING INDEX SEEK x:Gate(workspace, id)
WHERE x.workspace = $workspace AND x.id >= ''
WITH x ORDER BY x.workspace, x.id
RETURN {{ gate(x) }} AS record
