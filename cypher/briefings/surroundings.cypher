// What a briefing tells of each item's surroundings. Takes $keys and $limit. Gives key and record.
// Each selection in it has its total, how many are withheld, and records up to the limit.
UNWIND $keys AS key
MATCH (own:Item {workspace: $workspace, id: key}) USING INDEX SEEK own:Item(workspace, id)
{{ line_above(own) }}
WITH key, own, [own] AS alone, above
WITH *, alone + [i IN above WHERE {{ shown(i) }}] AS line
CALL (alone) {
  {{ selected_notes(alone) }} AS notes
}
// Why it came back since it was last submitted. The move that began this round comes first, and
// then the newest.
CALL (key, own) {
  WITH coalesce(own.submitted_seq, 0) AS since, coalesce(own.round_seq, 0) AS round
  WHERE own.role <> 'TERMINAL'
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > since
    AND (e.kind = 'item.handed_off' OR (e.kind = 'item.advanced' AND any(
      trigger IN ['RETURN', 'REOPEN', 'BLOCK'] WHERE e.facts CONTAINS '"trigger":"' + trigger + '"')))
  WITH e, {{ shown(e) }} AS shown ORDER BY e.seq <> round, e.seq DESC
  WITH {{ counts(shown) }}, collect(CASE WHEN shown THEN e END)[..$limit] AS first
  RETURN {total: total, withheld: withheld, records: [e IN first | {{ event(e) }}]} AS moves
}
// Its inbox notes, less those acknowledged under the claim that is live. The unread come first, and
// then the newest.
CALL (key, own) {
  MATCH (e:InboxNote) USING INDEX SEEK e:InboxNote(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > 0
  WITH e, [(e)<-[:ACKNOWLEDGES]-(word) WHERE word.trusted | word.seq] AS readings
  WHERE NOT ({{ claim_is_live(own) }} AND any(seq IN readings WHERE seq > coalesce(own.claim_seq, seq)))
  WITH e, {{ shown(e) }} AS shown, size(readings) > 0 AS was_read ORDER BY was_read, e.seq DESC
  WITH {{ counts(shown) }}, collect(CASE WHEN shown THEN [e, was_read] END)[..$limit] AS first
  RETURN {total: total, withheld: withheld, records: COLLECT {
    UNWIND first AS pair
    WITH pair[0] AS sent, pair[1] AS is_read
    RETURN [{{ event(sent) }}, is_read]
  }} AS advice
}
// Its finished blockers and those that it inherited, the last to finish first.
CALL (line) {
  UNWIND line AS blocked
  MATCH (blocked)<-[edge:BLOCKS]-(i)
  WHERE i.role = 'TERMINAL' AND {{ within(i) }}
  WITH i, max({{ shown(edge) }} AND {{ shown(i) }}) AS shown
  WITH i, shown ORDER BY i.finished_at DESC, i.number
  RETURN {{ counts(shown) }}, collect(CASE WHEN shown THEN i END)[..$limit] AS blockers
}
WITH key, own, above, line, notes, moves, advice, blockers, [total, withheld] AS blocker_counts
CALL (blockers) {
  {{ selected_notes(blockers) }} AS blocker_notes
}
// The last two moves of each blocker that have a summary.
CALL (blockers) {
  UNWIND [i IN blockers | i.id] AS id
  CALL (id) {
    MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
    WHERE e.workspace = $workspace AND e.item_id = id AND e.seq > 0
      AND e.kind = 'item.advanced' AND e.text CONTAINS '"summary":' AND {{ shown(e) }}
    RETURN e ORDER BY e.workspace DESC, e.item_id DESC, e.seq DESC LIMIT 2
  }
  RETURN collect({{ event(e) }}) AS summaries
}
// A host's notes bind all below them, so this is the one read that a scope doesn't limit. Its
// reader keeps only those notes. Each state comes with whether its item is in scope.
CALL (own) {
  MATCH path = (own)-[:CHILD_OF*1..]->(ancestor)
  WITH ancestor, min(length(path)) AS depth
  MATCH (ancestor)<-[:OF]-(x:TaskState)
  WITH ancestor, x ORDER BY depth
  RETURN collect([{{ state(x) }}, {{ within(ancestor) }}]) AS states_above
}
RETURN key, {
  ancestors: [i IN above | CASE WHEN {{ shown(i) }} THEN [{{ item(i) }}, {{ item_text(i) }}] END],
  notes: notes, moves: moves, advice: advice, blocker_notes: blocker_notes, summaries: summaries,
  blockers: {
    total: blocker_counts[0], withheld: blocker_counts[1], records: [i IN blockers | {{ item(i) }}]
  },
  state: head(COLLECT { MATCH (own)<-[:OF]-(x:TaskState) WHERE {{ within(own) }} RETURN {{ state(x) }} }),
  states_above: states_above,
  authors: COLLECT {
    UNWIND [i IN line[1..] + blockers | i.actor_id] + [
      each IN notes.records + blocker_notes.records + moves.records + summaries | each.attribution.actor_id
    ] AS id
    WITH DISTINCT id
    MATCH (a:Actor {workspace: $workspace, id: id}) USING INDEX SEEK a:Actor(workspace, id)
    RETURN {{ actor(a) }}
  }
} AS record
