// The newest $limit events of $actor_ids from $since up to $before. Takes $workspace. Gives record.
UNWIND $actor_ids AS actor_id
CALL (actor_id) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, actor_id, seq)
  WHERE e.workspace = $workspace AND e.actor_id = actor_id AND $since <= e.seq < $before
  RETURN e ORDER BY e.workspace DESC, e.actor_id DESC, e.seq DESC LIMIT $limit
}
WITH e ORDER BY e.seq DESC LIMIT $limit
RETURN {{ event(e) }} AS record
