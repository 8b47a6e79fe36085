// Memories by id. Takes $keys. Gives key and record, which is null for a withheld memory.
UNWIND $keys AS key
MATCH (m:Note {workspace: $workspace, id: key}) USING INDEX SEEK m:Note(workspace, id)
WHERE m:Memory AND {{ memory_within(m) }}
RETURN key, CASE WHEN {{ memory_shown(m) }} OR key IN $own_notes THEN {{ note(m) }} END AS record
