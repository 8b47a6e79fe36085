// The workspaces whose records have yet to be brought to format $version. Gives name.
MATCH (w:Workspace) USING INDEX SEEK w:Workspace(name)
WHERE w.name >= '' AND coalesce(w.format, 0) < $version
RETURN w.name AS name
