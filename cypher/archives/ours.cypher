// Gives a row if the restore with this $token is still the workspace's. Run under the write lock.
MATCH (w:Workspace {name: $workspace}) WHERE w.restore = $token
RETURN w.name AS name
