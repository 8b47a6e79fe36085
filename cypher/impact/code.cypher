// The landed submissions that rest on an event of $actor_ids from $since on, oldest first. They are
// found whatever the trust level, since withdrawing them is what hides them. Gives commit and files.
MATCH (s:Submission {workspace: $workspace, state: 'LANDED'})
USING INDEX SEEK s:Submission(workspace, state)
WHERE s.landed_seq >= $since AND EXISTS {
  UNWIND s.rests_on AS seq
  MATCH (e:Event {workspace: $workspace, seq: seq}) USING INDEX SEEK e:Event(workspace, seq)
  WHERE seq >= $since AND e.actor_id IN $actor_ids
}
MATCH (s)-[:FOR]->(i) WHERE {{ within(i) }}
RETURN s.merge_commit AS commit, s.files AS files ORDER BY s.landed_seq
