// The counts for notes/of_actor.
UNWIND $owners AS owner
MATCH (n:Note) USING INDEX SEEK n:Note(workspace, actor_id, created_at, seq)
WHERE n.actor_id = owner AND {{ note_matches(n) }}
MATCH (n)-[:ON]->(i) WHERE {{ within(i) }}
WITH owner, {{ note_shown(n) }} AS shown
RETURN owner, {{ counts(shown) }}
