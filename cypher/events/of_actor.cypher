// A page of the events of each actor. Takes $owners, and the rest as events/page.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, actor_id, seq)
  WHERE e.workspace = $workspace AND e.actor_id = owner AND $low[0] < e.seq < $high[0]
    AND {{ event_matches(e) }} AND {{ shown(e) }}
  RETURN e
  ORDER BY e.workspace <direction>, e.actor_id <direction>, e.seq <direction> LIMIT $limit
}
RETURN owner, {{ event(e) }} AS record, [e.seq] AS cursor
