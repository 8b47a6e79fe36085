// A page of the actors, in the order enrolled. Takes $expired, $after, $limit.
MATCH (a:Actor) WHERE a.workspace = $workspace AND a.seq > $after[0] AND {{ is_listed(a) }}
WITH a ORDER BY a.workspace, a.seq LIMIT $limit
RETURN {{ actor(a) }} AS record, [a.seq] AS cursor
