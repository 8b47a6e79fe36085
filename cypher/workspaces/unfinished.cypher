// The workspaces in which a withdrawal or a large change is under way. Gives name.
MATCH (w:Workspace) USING INDEX SEEK w:Workspace(name)
WHERE w.name >= '' AND coalesce(w.withdrawals, w.large_change) IS NOT NULL
RETURN w.name AS name
