// Actors by id or by name, which never look alike. Takes $keys. Gives key and record.
UNWIND $keys AS key
CALL (key) {
  MATCH (a:Actor {workspace: $workspace, id: key}) RETURN a
  UNION
  MATCH (a:Actor {workspace: $workspace, name: key}) RETURN a
}
RETURN key, {{ actor(a) }} AS record
