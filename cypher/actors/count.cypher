// The count for actors/page.
MATCH (a:Actor) WHERE a.workspace = $workspace AND a.seq > 0 AND {{ is_listed(a) }}
RETURN count(a) AS total, 0 AS withheld
