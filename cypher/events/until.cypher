// Each item's events up to $seq or $time, and whether each is shown. Takes $ids.
// Gives id, events, shown, and at: the time of the event $seq, if there is one.
OPTIONAL MATCH (last:Event {workspace: $workspace, seq: $seq})
USING INDEX SEEK last:Event(workspace, seq)
UNWIND $ids AS id
CALL (id) {
  MATCH (e:Event {workspace: $workspace, item_id: id})
  USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.seq > 0 AND coalesce(e.seq <= $seq, e.at <= $time, true)
  WITH e ORDER BY e.seq
  RETURN collect({{ event(e) }}) AS events, collect({{ shown(e) }}) AS shown
}
RETURN id, events, shown, toString(last.at) AS at
