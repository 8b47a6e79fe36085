// The count for actors/page.
MATCH (a:Actor) WHERE a.workspace = $workspace AND a.seq > 0
RETURN count(a) AS total, 0 AS withheld
