// Every stored wait that can be reached from some moments, for checking a large plan at once.
// Takes $workspace, $starts, and $moving as in cycles/paths. Gives moments, two a row.
UNWIND $starts AS given
WITH {{ moment(given) }} AS start
MATCH (start)-[:AFTER|ENTRY*0..]->(n)
WITH DISTINCT n
MATCH (n)-[wait:AFTER]->(m) WHERE wait.child IS NULL OR wait.child <> $moving
RETURN [[n.id, n:Entry], [m.id, m:Entry]] AS moments
