// The reports that have something for a person, from the runners whose access has not ended.
// Gives record and name.
MATCH (r:Runner {workspace: $workspace, is_for_a_person: true})
USING INDEX SEEK r:Runner(workspace, is_for_a_person)
MATCH (r)-[:IS]->(actor)
WHERE {{ shown(r) }} AND actor.revoked_at IS NULL
  AND (actor.expires_at IS NULL OR actor.expires_at > datetime($now))
RETURN {{ runner(r) }} AS record, actor.name AS name
