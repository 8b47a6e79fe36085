// Binds each item that `owner` reaches in the hierarchy along $way, once, with its depth. A walk
// passes only through what is shown, unless $everything is set. The plan must be a pruning
// breadth-first search, which it stops being if the depth is tested inside the walk.
MATCH (start:Item {workspace: $workspace, id: owner})
WITH owner, start, {{ items_in_scope(member) }} AS inside
CALL (start, inside) {
  WITH start, inside WHERE $way = 'ANCESTORS'
  MATCH path = (start)-[:CHILD_OF*1..]->(this)
  WHERE all(n IN nodes(path) WHERE {{ walkable(n) }} AND ($scope IS NULL OR n IN inside))
  RETURN this, min(length(path)) AS depth
  UNION ALL
  WITH start, inside WHERE $way = 'DESCENDANTS'
  MATCH path = (start)<-[:CHILD_OF*1..]-(this)
  WHERE all(n IN nodes(path) WHERE {{ walkable(n) }} AND ($scope IS NULL OR n IN inside))
  RETURN this, min(length(path)) AS depth
}
WITH owner, this, depth WHERE ($depth IS NULL OR depth <= $depth) AND {{ matches(this) }}
