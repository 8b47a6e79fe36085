// Takes the write lock, as the first statement of a transaction. Read nothing before the SET, and
// don't use datetime() here: both would date from before the wait, and could corrupt data.
// Takes $workspace, $known. Gives workspace, or no row and no lock.
MATCH (w:Workspace {name: $workspace})
SET w.lock = true
RETURN {{ workspace(w) }} AS workspace
