// Actors by id or by name, which never look alike. A name that was freed and taken again finds
// its latest owner. Takes $keys. Gives key and record.
UNWIND $keys AS key
CALL (key) {
  MATCH (a:Actor {workspace: $workspace, id: key}) RETURN a
  UNION
  MATCH (a:Actor {workspace: $workspace, name: key})
  RETURN a
  ORDER BY a.revoked_at IS NULL AND coalesce(a.expires_at > datetime($now), true) DESC, a.seq DESC
  LIMIT 1
}
RETURN key, {{ actor(a) }} AS record
