// Every workspace that is open, with the enrolments there of one id and of the caller, if any.
// Takes $id, $caller_id. Gives workspace, actor and caller.
MATCH (w:Workspace) USING INDEX SEEK w:Workspace(name) WHERE w.name >= '' AND w.seq > 0
WITH w.name AS name
CALL (name) {
  OPTIONAL MATCH (a:Actor {workspace: name, id: $id}) USING INDEX SEEK a:Actor(workspace, id)
  OPTIONAL MATCH (c:Actor {workspace: name, id: $caller_id}) USING INDEX SEEK c:Actor(workspace, id)
  RETURN a, c
}
RETURN name AS workspace, {{ actor(a) }} AS actor, {{ actor(c) }} AS caller ORDER BY workspace
