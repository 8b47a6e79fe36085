// The counts for events/of_item, from $after_seq on.
UNWIND $owners AS owner
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
WHERE e.workspace = $workspace AND e.item_id = owner AND e.seq > $after_seq
  AND {{ event_matches(e) }}
WITH owner, {{ shown(e) }} AS shown
RETURN owner, {{ counts(shown) }}
