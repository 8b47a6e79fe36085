// A page of landings, oldest first. Takes $states, $after, $limit.
{{ landings(l) }}
WHERE l.seq > $after[0] AND {{ shown(l) }}
WITH l ORDER BY l.seq LIMIT $limit
RETURN {{ landing(l) }} AS record, [l.seq] AS cursor
