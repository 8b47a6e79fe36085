// The inbox notes of each group of items, less those acknowledged under the claim that is live.
// The unread come first, and then the newest. Takes and gives as briefings/notes.
UNWIND $groups AS group
CALL (group) {
  UNWIND group AS owner
  MATCH (i:Item {workspace: $workspace, id: owner})
  MATCH (e:InboxNote) USING INDEX SEEK e:InboxNote(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = owner AND e.seq > 0
  WITH i, e, [(e)<-[:ACKNOWLEDGES]-(word) WHERE word.trusted | word.seq] AS readings
  WHERE NOT ({{ claim_is_live(i) }} AND any(seq IN readings WHERE seq > coalesce(i.claim_seq, seq)))
  WITH e, {{ shown(e) }} AS shown, size(readings) > 0 AS was_read ORDER BY was_read, e.seq DESC
  RETURN {{ counts(shown) }}, collect(CASE WHEN shown THEN [e, was_read] END)[..$limit] AS first
}
RETURN group, total, withheld, COLLECT {
  UNWIND first AS pair
  WITH pair[0] AS e, pair[1] AS was_read
  RETURN [{{ event(e) }}, was_read]
} AS records
