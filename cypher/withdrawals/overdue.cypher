// The leaked keys whose writes an open workspace has yet to withdraw. Gives workspace, id and at.
MATCH (k:LeakedKey) USING INDEX SEEK k:LeakedKey(id) WHERE k.id >= ''
CALL () {
  MATCH (w:Workspace) USING INDEX SEEK w:Workspace(name) WHERE w.name >= '' AND w.seq > 0
  RETURN w.name AS name
}
CALL (k, name) {
  MATCH (a:Actor {workspace: name, id: k.id}) USING INDEX SEEK a:Actor(workspace, id)
  RETURN a
}
WITH name, k, a WHERE coalesce(a.compromised_at > k.compromised_at, true)
RETURN name AS workspace, k.id AS id, toString(k.compromised_at) AS at
