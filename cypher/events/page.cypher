// A page of the log. Takes $actor_id, $kinds, $since, $after, $limit.
{{ log_end(last) }}
CALL (last) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
  WHERE e.workspace = $workspace AND $after[0] < e.seq <= last
    AND {{ event_matches(e) }} AND {{ shown(e) }}
  RETURN e ORDER BY e.workspace, e.seq LIMIT $limit
}
RETURN {{ event(e) }} AS record, [e.seq] AS cursor
