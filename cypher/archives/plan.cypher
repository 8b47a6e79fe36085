// A workspace's plans, for an export. Takes $workspace. Gives record.
MATCH (x:Plan) USING INDEX SEEK x:Plan(workspace, slug)
WHERE x.workspace = $workspace AND x.slug >= ''
WITH x ORDER BY x.workspace, x.slug
RETURN {{ plan(x) }} AS record
