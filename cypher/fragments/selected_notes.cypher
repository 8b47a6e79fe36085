// The current notes on this list of items: the keyed first, and then the newest.
UNWIND this AS i
WITH i, i.id AS owner, 0 AS since
{{ notes_on(n) }}
WITH n, {{ note_shown(n) }} AS shown ORDER BY n.key IS NULL, n.seq DESC
WITH {{ counts(shown) }}, collect(CASE WHEN shown THEN n END)[..$limit] AS first
RETURN {total: total, withheld: withheld, records: [n IN first | {{ note(n) }}]}
