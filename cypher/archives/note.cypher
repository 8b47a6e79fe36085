// A workspace's notes, for an export, each after the one that it superseded. Gives record.
MATCH (x:Note) USING INDEX SEEK x:Note(workspace, item_id, seq)
WHERE x.workspace = $workspace AND x.item_id >= '' AND x.seq IS NOT NULL
WITH x ORDER BY x.workspace, x.item_id, x.seq
RETURN {{ note(x) }} AS record
