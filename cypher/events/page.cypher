// A page of the log. A reader can see part of a commit, and a cursor must not pass over an event
// that is yet to appear. So the last commit's events are left out until all of them show.
// Takes $actor_id, $kinds, $since, $after, $limit.
MATCH (w:Workspace {name: $workspace})
WITH w.seq AS head, w.settled AS settled
WITH CASE WHEN head - settled = COUNT {
  MATCH (recent:Event {workspace: $workspace}) USING INDEX SEEK recent:Event(workspace, seq)
  WHERE settled < recent.seq <= head
} THEN head ELSE settled END AS last
CALL (last) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
  WHERE e.workspace = $workspace AND $after[0] < e.seq <= last
    AND {{ event_matches(e) }} AND {{ shown(e) }}
  RETURN e ORDER BY e.workspace, e.seq LIMIT $limit
}
RETURN {{ event(e) }} AS record, [e.seq] AS cursor
