// A page of each channel, oldest first. Takes $owners, $unread, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  WITH $after[0] AS since
  {{ channel_messages(e) }} AND {{ shown(e) }}
  RETURN e ORDER BY e.workspace, e.channel_id, e.seq LIMIT $limit
}
RETURN owner, {{ event(e) }} AS record, [e.seq] AS cursor
