// The newest event of a workspace, or no row while a large change has closed it.
// Takes $workspace. Gives seq.
MATCH (w:Workspace {name: $workspace}) WHERE w.large_change IS NULL
RETURN w.seq AS seq
