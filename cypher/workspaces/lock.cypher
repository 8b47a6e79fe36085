// Takes the write lock: the first statement of every write, on its own. Near misses corrupt data:
// whatever is read before the SET is stale, and so is datetime(), which dates from before the wait.
// Takes $workspace, $known. Gives workspace and now, or no row and no lock.
MATCH (w:Workspace {name: $workspace})
SET w.lock = true
RETURN {{ workspace(w) }} AS workspace, toString(datetime.realtime('Z')) AS now
