// The counts for events/page, from $after_seq on.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = $workspace AND e.seq > $after_seq AND {{ event_matches(e) }}
WITH {{ shown(e) }} AS shown
RETURN {{ counts(shown) }}
