// A page of the notes that some actors wrote. Takes $actor_ids, $since, $after, $limit.
{{ doubted_notes(n) }} AND n.seq > $after[0] AND {{ note_shown(n) }}
WITH n ORDER BY n.seq LIMIT $limit
RETURN {{ note(n) }} AS record, [n.seq] AS cursor
