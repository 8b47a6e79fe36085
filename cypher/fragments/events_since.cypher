// Binds the events of the actors $actor_ids from $since on.
UNWIND $actor_ids AS actor_id
MATCH (this:Event {workspace: $workspace, actor_id: actor_id})
USING INDEX SEEK this:Event(workspace, actor_id, seq)
WHERE this.seq >= $since
