// A page of the events of each item and of all that is now below it. Takes $owners, and the rest as
// events/page.
{{ log_end(last) }}
WITH CASE WHEN last < $high[0] THEN last + 1 ELSE $high[0] END AS high
UNWIND $owners AS owner
CALL (owner, high) {
  {{ tree_of(i) }}
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = id AND $low[0] < e.seq < high
    AND {{ event_matches(e) }} AND {{ shown(e) }}
  RETURN e ORDER BY e.seq <direction> LIMIT $limit
}
RETURN owner, {{ event(e) }} AS record, [e.seq] AS cursor
