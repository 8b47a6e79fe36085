// Gates by id. Takes $keys. Gives key and record, which is null for a withheld gate.
UNWIND $keys AS key
MATCH (g:Gate {workspace: $workspace, id: key}) USING INDEX SEEK g:Gate(workspace, id)
RETURN key, CASE WHEN {{ shown(g) }} THEN {{ gate(g) }} END AS record
