// A page of each item's inbox, oldest first. Takes $owners, $unread, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  WITH $after[0] AS since
  {{ inbox_notes(e) }} AND {{ shown(e) }}
  RETURN e ORDER BY e.workspace, e.item_id, e.seq LIMIT $limit
}
RETURN owner, {{ event(e) }} AS record, [e.seq] AS cursor
