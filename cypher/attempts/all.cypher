// A page of attempts, newest first. Takes $after, $limit, and what `attempt_matches` does.
MATCH (a:Attempt) USING INDEX SEEK a:Attempt(workspace, seq)
WHERE a.workspace = $workspace AND a.seq < $after[0] AND {{ attempt_matches(a) }} AND {{ shown(a) }}
WITH a ORDER BY a.workspace DESC, a.seq DESC LIMIT $limit
RETURN {{ attempt(a) }} AS record, [a.seq] AS cursor
