// Notes by id. Takes $keys. Gives key and record, which is null for a withheld note.
UNWIND $keys AS key
MATCH (n:Note {workspace: $workspace, id: key})-[:ON]->(i) WHERE {{ within(i) }}
RETURN key, CASE WHEN {{ note_shown(n) }} OR key IN $own_notes THEN {{ note(n) }} END AS record
