// The unfinished items that any of $keys may wait for, and those themselves. The walk follows the
// cycle check's edges, met ones too, so the rules must choose among them. It stops at the finish of
// a finished item. Gives items.
UNWIND $keys AS key
MATCH (start:Finish {workspace: $workspace, id: key}) USING INDEX SEEK start:Finish(workspace, id)
MATCH path = (start)-[:ENTRY|AFTER*1..]->(moment)
WHERE all(n IN nodes(path) WHERE n:Entry OR EXISTS {
  MATCH (open:Item {workspace: $workspace, id: n.id}) USING INDEX SEEK open:Item(workspace, id)
  WHERE open.role <> 'TERMINAL'
})
WITH DISTINCT moment WHERE moment:Entry
WITH moment.id AS id
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
WHERE i.role <> 'TERMINAL'
RETURN collect({{ unfinished(i) }}) AS items
