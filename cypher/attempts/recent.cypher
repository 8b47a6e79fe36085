// As attempts/all, for when $is_open or $since spares reading the old ones.
{{ recent_attempts(a) }} AND a.seq < $after[0] AND {{ shown(a) }}
WITH a ORDER BY a.seq DESC LIMIT $limit
RETURN {{ attempt(a) }} AS record, [a.seq] AS cursor
