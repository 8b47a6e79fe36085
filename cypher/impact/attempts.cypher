// A page of the attempts in doubt. Takes $note_id, $actor_ids, $since, $after, $limit.
{{ doubted_attempts(a) }} AND a.seq > $after[0] AND {{ shown(a) }}
WITH a ORDER BY a.seq LIMIT $limit
RETURN {{ attempt(a) }} AS record, [a.seq] AS cursor
