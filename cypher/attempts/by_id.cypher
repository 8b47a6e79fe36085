// Attempts by id, if their item is in scope. Takes $keys. Gives key and record, null if withheld.
UNWIND $keys AS key
MATCH (a:Attempt {workspace: $workspace, id: key}) USING INDEX SEEK a:Attempt(workspace, id)
WHERE {{ item_id_within(a) }}
RETURN key, CASE WHEN {{ shown(a) }} THEN {{ attempt(a) }} END AS record
