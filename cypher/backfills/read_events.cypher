// Up to $limit events after the number $after. Takes $workspace. Gives seq, kind and facts.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = $workspace AND e.seq > $after
WITH e ORDER BY e.workspace, e.seq LIMIT $limit
RETURN e.seq AS seq, e.kind AS kind, e.facts AS facts
