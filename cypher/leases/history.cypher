// A page of every hold, oldest first. Takes $resource, $item_id, $after, $limit.
WITH $after[0] AS since
{{ lease_history(l) }}
WITH l ORDER BY l.workspace, l.seq LIMIT $limit
RETURN {{ lease(l) }} AS record, [l.seq] AS cursor
