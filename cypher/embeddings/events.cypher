// The event $start and those after it, with the facts of those about notes.
// Takes $workspace, $limit.
{{ log_end(last) }}
MATCH (e:Event {workspace: $workspace}) USING INDEX SEEK e:Event(workspace, seq)
WHERE $start <= e.seq <= last AND e.seq < $start + $limit
RETURN e.seq AS seq, e.hash AS hash, e.item_id AS item_id,
  CASE WHEN e.kind STARTS WITH 'note.' THEN e.facts END AS facts
ORDER BY seq
