// The workspaces in which a withdrawal is under way. Gives name.
MATCH (w:Workspace) USING INDEX SEEK w:Workspace(name)
WHERE w.name >= '' AND w.withdrawals IS NOT NULL
RETURN w.name AS name
