// The unfinished items that any of $keys may wait for, and those themselves. The walk follows the
// cycle check's edges, met ones too, so the rules must choose among them. Gives items.
UNWIND $keys AS key
MATCH (start:Item {workspace: $workspace, id: key})
MATCH path = (start)-[:ENTRY|AFTER*1..]->(moment)
WHERE all(n IN nodes(path) WHERE coalesce(n.role, '') <> 'TERMINAL')
WITH DISTINCT moment
MATCH (i:Item)-[:ENTRY]->(moment) WHERE i.role <> 'TERMINAL'
RETURN collect({{ unfinished(i) }}) AS items
