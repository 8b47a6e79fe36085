// A page of the leases held at a time. Takes $at, $resource, $after, $limit.
{{ leases_at(l) }} AND l.seq > $after[0]
WITH l ORDER BY l.seq LIMIT $limit
RETURN {{ lease(l) }} AS record, [l.seq] AS cursor
