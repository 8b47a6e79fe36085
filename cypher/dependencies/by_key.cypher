// Dependencies by [from, to, kind], for the caller that added them. Gives key and record.
UNWIND $keys AS key
MATCH (a:Item {workspace: $workspace, id: key[0]})
MATCH (b:Item {workspace: $workspace, id: key[1]})
MATCH (a)-[{{ dependency_kinds(d) }}]->(b) WHERE type(d) = key[2]
RETURN key, CASE WHEN {{ shown(d) }} THEN {{ dependency(d) }} END AS record
