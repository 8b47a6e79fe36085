// Changes whether events are trusted, which their hashes leave out. Takes $workspace, $rows.
UNWIND $rows AS row
MATCH (e:Event {workspace: $workspace, seq: row.key}) USING INDEX SEEK e:Event(workspace, seq)
{{ set(e) }}
