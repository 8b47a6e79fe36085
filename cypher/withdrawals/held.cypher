// Up to $limit items on which $actor_ids have a claim that is not closed. Takes $workspace. Gives id.
UNWIND $actor_ids AS actor_id
MATCH (i:Item {workspace: $workspace, holder_id: actor_id})
USING INDEX SEEK i:Item(workspace, holder_id)
RETURN i.id AS id LIMIT $limit
