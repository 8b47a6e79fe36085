// A page of each item's notes, oldest first. Takes $owners, $key, $superseded, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (i:Item {workspace: $workspace, id: owner})
  // Unless told that there is one item, Neo4j 5.26 sorts what its index has in order.
  WITH i, $after[0] AS since LIMIT 1
  {{ notes_on(n) }} AND {{ note_shown(n) }}
  RETURN n ORDER BY n.workspace, n.item_id, n.seq LIMIT $limit
}
RETURN owner, {{ note(n) }} AS record, [n.seq] AS cursor
