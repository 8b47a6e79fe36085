// The events of one $kind whose text, as JSON, contains $part. It reads the whole log, since
// nothing else needs an index for this. Takes $workspace. Gives events.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = $workspace AND e.seq > 0 AND e.kind = $kind AND e.text CONTAINS $part
RETURN collect({{ event(e) }}) AS events
