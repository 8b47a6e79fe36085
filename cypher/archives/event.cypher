// A workspace's events, for an export. Takes $workspace. Gives record.
MATCH (x:Event) USING INDEX SEEK x:Event(workspace, seq)
WHERE x.workspace = $workspace AND x.seq >= 0
WITH x ORDER BY x.workspace, x.seq
RETURN {{ event(x) }} AS record
