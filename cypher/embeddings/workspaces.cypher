// The workspaces that are not being restored, each with the number and hash of its newest event.
MATCH (w:Workspace) USING INDEX SEEK w:Workspace(name)
WHERE w.name >= '' AND w.restore IS NULL
RETURN w.name AS name, w.seq AS seq, w.head AS hash ORDER BY name
