// A page of the log.
// Takes $actor_id, $kinds, $since, $after, $limit.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = $workspace AND e.seq > $after[0]
  AND {{ event_matches(e) }} AND {{ shown(e) }}
WITH e ORDER BY e.workspace, e.seq LIMIT $limit
RETURN {{ event(e) }} AS record, [e.seq] AS cursor
