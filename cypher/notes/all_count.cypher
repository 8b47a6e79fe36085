// The counts for notes/all.
UNWIND $owners AS owner
MATCH (n:Note) USING INDEX SEEK n:Note(workspace, created_at, seq)
WHERE {{ note_matches(n) }}
MATCH (n)-[:ON]->(i) WHERE {{ within(i) }}
WITH owner, {{ note_shown(n) }} AS shown
RETURN owner, {{ counts(shown) }}
