// The last event that was logged before the time $at. Takes $workspace. Gives seq, or no row.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = $workspace AND e.seq > 0 AND e.at < datetime($at)
WITH e ORDER BY e.workspace DESC, e.seq DESC LIMIT 1
RETURN e.seq AS seq
