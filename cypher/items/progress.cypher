// How many of each item's descendants are in each role. Takes $keys. Gives key and record.
UNWIND $keys AS key
MATCH (root:Item {workspace: $workspace, id: key})
CALL (root) {
  MATCH path = (root)<-[:CHILD_OF*1..]-(i) WHERE all(n IN nodes(path) WHERE {{ walkable(n) }})
  WITH DISTINCT i
  WITH i.role AS role, count(*) AS count
  RETURN collect([role, count]) AS record
}
RETURN key, record
