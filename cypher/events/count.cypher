// The counts for events/page.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = $workspace AND e.seq > $low[0] AND {{ event_matches(e) }}
WITH {{ shown(e) }} AS shown
RETURN {{ counts(shown) }}
