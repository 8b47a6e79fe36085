// A page of the log. Takes $actor_id, $kinds, $since, $low, $high, $limit.
{{ log_end(last) }}
WITH CASE WHEN last < $high[0] THEN last + 1 ELSE $high[0] END AS high
CALL (high) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
  WHERE e.workspace = $workspace AND $low[0] < e.seq < high
    AND {{ event_matches(e) }} AND {{ shown(e) }}
  RETURN e ORDER BY e.workspace <direction>, e.seq <direction> LIMIT $limit
}
RETURN {{ event(e) }} AS record, [e.seq] AS cursor
