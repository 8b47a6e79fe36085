// The counts for notes/of_key.
UNWIND $owners AS owner
MATCH (n:Note) USING INDEX SEEK n:Note(workspace, key, created_at, seq)
WHERE n.key = owner AND {{ note_matches(n) }}
MATCH (n)-[:ON]->(i) WHERE {{ within(i) }}
WITH owner, {{ note_shown(n) }} AS shown
RETURN owner, {{ counts(shown) }}
