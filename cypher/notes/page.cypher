// A page of each item's notes, oldest first. Takes $owners, $key, $superseded, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  WITH $after[0] AS since
  {{ noted(n) }} AND {{ note_shown(n) }}
  RETURN n ORDER BY n.workspace, n.item_id, n.seq LIMIT $limit
}
RETURN owner, {{ note(n) }} AS record, [n.seq] AS cursor
