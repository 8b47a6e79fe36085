// A page of the actors, in the order enrolled. Takes $after, $limit.
MATCH (a:Actor) WHERE a.workspace = $workspace AND a.seq > $after[0]
WITH a ORDER BY a.workspace, a.seq LIMIT $limit
RETURN {{ actor(a) }} AS record, [a.seq] AS cursor
