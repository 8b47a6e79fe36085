// The counts for impact/memories.
{{ doubted_memories(m) }}
WITH {{ memory_shown(m) }} AS shown
RETURN {{ counts(shown) }}
