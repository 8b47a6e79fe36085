// The actors who worked on each item, in the order enrolled. Takes $keys, each of an id and whether
// to include the items below it. Gives key and record.
UNWIND $keys AS key
MATCH (root:Item {workspace: $workspace, id: key[0]}) USING INDEX SEEK root:Item(workspace, id)
CALL (key, root) {
  CALL (key, root) {
    RETURN root AS i
    UNION ALL
    WITH root WHERE key[1]
    MATCH path = (root)<-[:CHILD_OF*1..]-(i) WHERE all(n IN nodes(path) WHERE {{ walkable(n) }})
    RETURN DISTINCT i
  }
  UNWIND {{ workers(i) }} AS party
  WITH DISTINCT party
  MATCH (a:Actor {workspace: $workspace, id: party}) USING INDEX SEEK a:Actor(workspace, id)
  WITH a ORDER BY a.seq
  RETURN collect({{ actor(a) }}) AS record
}
RETURN key, record
