// Why each group's items came back since they were last submitted. The move that began this round
// comes first, and then the newest. Takes and gives as briefings/notes.
UNWIND $groups AS group
CALL (group) {
  UNWIND group AS owner
  MATCH (i:Item {workspace: $workspace, id: owner})
  WITH owner, coalesce(i.submitted_seq, 0) AS since, coalesce(i.round_seq, 0) AS round
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = owner AND e.seq > since
    AND (e.kind = 'item.handed_off' OR (e.kind = 'item.advanced' AND any(
      trigger IN ['RETURN', 'REOPEN', 'BLOCK'] WHERE e.facts CONTAINS '"trigger":"' + trigger + '"')))
  WITH e, {{ shown(e) }} AS shown ORDER BY e.seq <> round, e.seq DESC
  RETURN {{ counts(shown) }}, collect(CASE WHEN shown THEN e END)[..$limit] AS first
}
RETURN group, total, withheld, [e IN first | {{ event(e) }}] AS records
