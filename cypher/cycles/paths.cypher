// For each pair of moments, a stored path from the first to the second, if there is one.
// Takes $workspace, $pairs, and $moving: an item whose edges to its parent don't count.
// Gives moments.
UNWIND $pairs AS pair
WITH pair[0] AS first, pair[1] AS second
WITH {{ moment(first) }} AS start, {{ moment(second) }} AS goal
MATCH path = shortestPath((start)-[:AFTER|ENTRY*]->(goal))
WHERE all(wait IN relationships(path) WHERE wait.child IS NULL OR wait.child <> $moving)
RETURN [n IN nodes(path) | [n.id, n:Entry]] AS moments
