// A page of memories, newest first. Takes $after, $limit, and what `memory_matches` does.
{{ memories(m) }} AND m.seq < $after[0] AND {{ memory_matches(m) }} AND {{ memory_shown(m) }}
WITH m ORDER BY m.workspace DESC, m.seq DESC LIMIT $limit
RETURN {{ note(m) }} AS record, [m.seq] AS cursor
