// The events of each item of $ids up to $seq or $time, and whether each is shown. An imported item is
// older than its events, so a time also brings those that were logged along with its creation.
// Gives id, events, shown, and at: the time of the event $seq, if there is one.
OPTIONAL MATCH (last:Event {workspace: $workspace, seq: $seq})
USING INDEX SEEK last:Event(workspace, seq)
UNWIND $ids AS id
WITH last, id, {item_id: id} AS named
WHERE {{ item_id_within(named) }}
CALL (id) {
  MATCH (e:Event {workspace: $workspace, item_id: id})
  USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.seq > 0 AND coalesce(e.seq <= $seq, true)
  WITH e ORDER BY e.seq
  WITH collect(e) AS log, min(CASE e.kind WHEN 'item.created' THEN e.at END) AS created_at
  UNWIND log AS e
  WITH e WHERE coalesce(e.at <= $time, true) OR e.at = created_at
  RETURN collect({{ event(e) }}) AS events, collect({{ shown(e) }}) AS shown
}
RETURN id, events, shown, toString(last.at) AS at
