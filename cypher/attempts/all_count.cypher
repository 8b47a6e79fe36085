// The counts for attempts/all.
MATCH (a:Attempt) USING INDEX SEEK a:Attempt(workspace, seq)
WHERE a.workspace = $workspace AND a.seq > 0 AND {{ attempt_matches(a) }}
WITH {{ shown(a) }} AS shown
RETURN {{ counts(shown) }}
