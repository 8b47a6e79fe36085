// The exports whose server has died or frozen. Gives workspace and id.
MATCH (x:Export) USING INDEX SEEK x:Export(workspace)
WHERE x.workspace >= '' AND x.seen_at < datetime() - duration('PT5M')
RETURN x.workspace AS workspace, x.id AS id
