// A page of the notes under each key, by their time. Takes $owners, and the rest as notes/all.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (n:Note) USING INDEX SEEK n:Note(workspace, key, created_at, seq)
  WHERE n.key = owner AND {{ note_matches(n) }}
    AND any(i IN [(n)-[:ON]->(of) | of] WHERE {{ within(i) }} AND {{ note_shown(n) }})
  RETURN n
  ORDER BY n.workspace <direction>, n.key <direction>, n.created_at <direction>, n.seq <direction>
  LIMIT $limit
}
RETURN owner, {{ note(n) }} AS record, [toString(n.created_at), n.seq] AS cursor
