// Takes the write lock, as the first statement of a transaction. Near misses corrupt data:
// whatever is read before the SET is stale, and so is datetime(), which dates from before the wait.
// Takes $workspace, $known. Gives workspace, or no row and no lock.
MATCH (w:Workspace {name: $workspace})
SET w.lock = true
RETURN {{ workspace(w) }} AS workspace
