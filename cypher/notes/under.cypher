// A page of the notes on each item and on all below it. Takes $owners, and the rest as notes/all.
UNWIND $owners AS owner
CALL (owner) {
  {{ tree_of(i) }}
  MATCH (n:Note) USING INDEX SEEK n:Note(workspace, item_id, seq)
  WHERE n.item_id = id AND {{ note_matches(n) }} AND {{ note_shown(n) }}
  RETURN n ORDER BY n.created_at <direction>, n.seq <direction> LIMIT $limit
}
RETURN owner, {{ note(n) }} AS record, [toString(n.created_at), n.seq] AS cursor
