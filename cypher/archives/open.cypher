// Ends a restore, and so opens the workspace. Takes $workspace, $stored.
MATCH (w:Workspace {name: $workspace})
SET w += $stored, w.restore = null, w.settled = $stored.seq
