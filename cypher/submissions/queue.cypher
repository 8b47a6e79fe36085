// A page of the merge queue, oldest first. Takes $after, $limit.
{{ queued_submissions(s) }} AND s.seq > $after[0] AND {{ shown(s) }} AND {{ shown(i) }}
WITH s, i ORDER BY s.seq LIMIT $limit
RETURN {{ submission(s) }} AS record, [s.seq] AS cursor, {{ item(i) }} AS item
