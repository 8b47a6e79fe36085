// The newest event of a workspace. Takes $workspace. Gives seq.
MATCH (w:Workspace {name: $workspace})
RETURN w.seq AS seq
