// A page of the workspace's notes, by their time. Takes $actor_id, $key, $superseded, $low, $high, $limit.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (n:Note) USING INDEX SEEK n:Note(workspace, created_at, seq)
  WHERE {{ note_matches(n) }}
    AND any(i IN [(n)-[:ON]->(of) | of] WHERE {{ within(i) }} AND {{ note_shown(n) }})
  RETURN n
  ORDER BY n.workspace <direction>, n.created_at <direction>, n.seq <direction>
  LIMIT $limit
}
RETURN owner, {{ note(n) }} AS record, [toString(n.created_at), n.seq] AS cursor
