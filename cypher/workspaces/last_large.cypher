// The id of the last large change that began in a workspace. Takes $workspace. Gives id.
MATCH (w:Workspace {name: $workspace})
RETURN w.last_large_id AS id
