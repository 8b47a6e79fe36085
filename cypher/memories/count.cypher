// The counts for memories/page.
{{ memories(m) }} AND {{ memory_matches(m) }}
WITH {{ memory_shown(m) }} AS shown
RETURN {{ counts(shown) }}
