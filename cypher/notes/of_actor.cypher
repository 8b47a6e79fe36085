// A page of the notes that each actor wrote, by their time. Takes $owners, and the rest as notes/all.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (n:Note) USING INDEX SEEK n:Note(workspace, actor_id, created_at, seq)
  WHERE n.actor_id = owner AND {{ note_matches(n) }}
    AND any(i IN [(n)-[:ON]->(of) | of] WHERE {{ within(i) }} AND {{ note_shown(n) }})
  RETURN n
  ORDER BY n.workspace <direction>, n.actor_id <direction>, n.created_at <direction>, n.seq <direction>
  LIMIT $limit
}
RETURN owner, {{ note(n) }} AS record, [toString(n.created_at), n.seq] AS cursor
