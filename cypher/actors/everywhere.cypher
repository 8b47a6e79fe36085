// The enrolments of one id in every workspace that is open, each with the caller's own there.
// Takes $id, $caller_id. Gives workspace, actor and caller.
MATCH (w:Workspace) USING INDEX SEEK w:Workspace(name) WHERE w.name >= '' AND w.seq > 0
WITH w.name AS name
CALL (name) {
  MATCH (a:Actor {workspace: name, id: $id}) USING INDEX SEEK a:Actor(workspace, id)
  OPTIONAL MATCH (c:Actor {workspace: name, id: $caller_id}) USING INDEX SEEK c:Actor(workspace, id)
  RETURN a, c
}
RETURN name AS workspace, {{ actor(a) }} AS actor, {{ actor(c) }} AS caller ORDER BY workspace
