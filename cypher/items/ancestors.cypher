// The items above each, nearest first, as far as the caller's scope goes.
// Takes $keys. Gives key and record: a list, with null for each that is withheld.
UNWIND $keys AS key
MATCH (start:Item {workspace: $workspace, id: key})
WITH key, COLLECT {
  MATCH path = (start)-[:CHILD_OF*0..]->(above)
  WITH above, min(length(path)) AS depth
  RETURN above ORDER BY depth
} AS line
WITH key, line, head([n IN range(0, size(line) - 1) WHERE line[n].id = $scope]) AS top
RETURN key, [i IN line[1..coalesce(top + 1, size(line))] | CASE WHEN {{ shown(i) }} THEN {{ item(i) }} END] AS record
