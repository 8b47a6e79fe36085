// A page of the memories that some actors wrote. Takes $actor_ids, $since, $after, $limit.
{{ doubted_memories(m) }} AND m.seq > $after[0] AND {{ memory_shown(m) }}
WITH m ORDER BY m.seq LIMIT $limit
RETURN {{ note(m) }} AS record, [m.seq] AS cursor
