// Removes records of one declared kind. Takes $workspace, $rows of keys.
UNWIND $rows AS key
MATCH (x:<label> {workspace: $workspace, <key>: key}) USING INDEX SEEK x:<label>(workspace, <key>)
{{ delete_record(x) }}
FINISH
