// What happened after the event $after, by part: how much is shown and withheld, and the newest $limit
// of those shown. Each has its event, its note, and the events written with it that explain it.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
WHERE e.workspace = $workspace AND e.seq > $after
WITH e, e.item_id AS id, e.seq AS seq, CASE
  WHEN e.kind = 'submission.landed' THEN 'landed'
  WHEN e.kind IN ['note.written', 'inbox.sent'] THEN 'learnt'
  WHEN e.trigger = 'RETURN' THEN 'returned'
  WHEN e.trigger = 'COMPLETE' THEN 'finished'
END AS part
WHERE part IS NOT NULL
OPTIONAL MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
WITH part, e, i, seq, CASE WHEN e.facts CONTAINS '"noteId":"m-' THEN '*' + coalesce(id, '') ELSE id END AS shelf
OPTIONAL MATCH (n:Note {workspace: $workspace, item_id: shelf, seq: seq})
USING INDEX SEEK n:Note(workspace, item_id, seq)
WITH part, e, i, n, seq
WHERE CASE WHEN n:Memory THEN n.forgotten_seq IS NULL AND {{ memory_within(n) }}
  ELSE i IS NOT NULL AND {{ within(i) }} END
  AND NOT (part = 'finished' AND EXISTS {
    (i)<-[:FOR]-(s:Submission) WHERE coalesce(i.round_seq, 0) < s.landed_seq < seq
  })
// What an import brings was not learnt in this period.
WITH part, e, i, n WHERE e.kind <> 'note.written'
  OR (n.import_key IS NULL AND n.superseded_by_id IS NULL AND NOT n.is_blank)
WITH part, e, n,
  CASE WHEN n IS NULL THEN {{ shown(e) }} AND {{ shown(i) }}
    WHEN n:Memory THEN {{ memory_shown(n) }} ELSE {{ note_shown(n) }} END AS shown
ORDER BY e.seq DESC
WITH part, {{ counts(shown) }}, collect(CASE WHEN shown THEN {e: e, n: n} END)[..$limit] AS newest
CALL (newest) {
  UNWIND newest AS pair
  WITH pair['e'] AS e, pair['n'] AS n
  WITH e, n, e.item_id AS id, e.seq AS seq, e.at AS at
  CALL (id, seq, at) {
    MATCH (other:Event) USING INDEX SEEK other:Event(workspace, item_id, seq)
    WHERE other.workspace = $workspace AND other.item_id = id AND seq - 200 < other.seq < seq + 200
      AND other.at = at AND {{ shown(other) }}
      AND other.kind IN ['submission.returned', 'review.decided', 'item.handed_off']
    WITH other ORDER BY other.seq
    RETURN collect({{ event(other) }}) AS beside
  }
  WITH e, n, beside ORDER BY e.seq DESC
  RETURN collect({event: {{ event(e) }}, note: {{ note(n) }}, beside: beside}) AS entries
}
RETURN part, total, withheld, entries
