// Changes whether events are trusted, or redacts their text. Neither changes their hashes.
// Takes $workspace, $rows.
UNWIND $rows AS row
MATCH (e:Event {workspace: $workspace, seq: row.key}) USING INDEX SEEK e:Event(workspace, seq)
{{ set(e) }}
