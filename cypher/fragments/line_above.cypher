// Binds `above`, the items above this one, nearest first, as far as the caller's scope goes.
CALL (this) {
  MATCH path = (this)-[:CHILD_OF*0..]->(each)
  WITH each, min(length(path)) AS depth ORDER BY depth
  WITH collect(each) AS line
  WITH line, head([n IN range(0, size(line) - 1) WHERE line[n].id = $scope]) AS top
  RETURN line[1..coalesce(top + 1, size(line))] AS above
}
