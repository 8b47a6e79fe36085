// The counts for events/under.
UNWIND $owners AS owner
CALL (owner) {
  {{ tree_of(i) }}
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = id AND e.seq > $low[0] AND {{ event_matches(e) }}
  RETURN {{ shown(e) }} AS shown
}
RETURN owner, {{ counts(shown) }}
