// The counts for events/of_actor.
UNWIND $owners AS owner
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, actor_id, seq)
WHERE e.workspace = $workspace AND e.actor_id = owner AND e.seq > $low[0]
  AND {{ event_matches(e) }}
WITH owner, {{ shown(e) }} AS shown
RETURN owner, {{ counts(shown) }}
