// Records that a workspace's records are in format $version. Takes $workspace.
MATCH (w:Workspace {name: $workspace}) WHERE coalesce(w.format, 0) < $version
SET w.format = $version
