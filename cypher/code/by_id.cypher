// Records of one kind of code, by id, if their item is in scope. Takes $keys. Gives key and record,
// which is null if it or its item is withheld.
UNWIND $keys AS key
MATCH (x:<label> {workspace: $workspace, id: key}) USING INDEX SEEK x:<label>(workspace, id)
MATCH (x)-[:FOR]->(i) WHERE {{ within(i) }}
RETURN key, CASE WHEN {{ shown(x) }} AND {{ shown(i) }} THEN {{ <name>(x) }} END AS record
