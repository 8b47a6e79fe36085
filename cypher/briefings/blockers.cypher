// The finished blockers of each group of items, the last to finish first.
// Takes and gives as briefings/notes.
UNWIND $groups AS group
CALL (group) {
  UNWIND group AS owner
  MATCH (:Item {workspace: $workspace, id: owner})<-[edge:BLOCKS]-(i)
  WHERE i.role = 'TERMINAL' AND {{ within(i) }}
  WITH i, max({{ shown(edge) }} AND {{ shown(i) }}) AS shown
  WITH i, shown ORDER BY i.finished_at DESC, i.number
  RETURN {{ counts(shown) }}, collect(CASE WHEN shown THEN i END)[..$limit] AS first
}
RETURN group, total, withheld, [i IN first | {{ item(i) }}] AS records
