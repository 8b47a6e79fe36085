// The counts for events/of_item.
UNWIND $owners AS owner
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
WHERE e.workspace = $workspace AND e.item_id = owner AND e.seq > $low[0]
  AND {{ event_matches(e) }}
WITH owner, {{ shown(e) }} AS shown
RETURN owner, {{ counts(shown) }}
