// The items above this one, nearest first, as far as the caller's scope goes.
head([line IN [COLLECT {
  MATCH path = (this)-[:CHILD_OF*0..]->(each)
  WITH each, min(length(path)) AS depth
  RETURN each ORDER BY depth
}] | line[1..coalesce(head([n IN range(0, size(line) - 1) WHERE line[n].id = $scope]) + 1, size(line))]])
