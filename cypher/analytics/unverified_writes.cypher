// Writes that no verified read shows, by the name that they claimed.
MATCH (e:Event {workspace: $workspace}) WHERE e.seq > 0 AND NOT e.trusted
OPTIONAL MATCH (a:Actor {workspace: $workspace, id: e.actor_id})
RETURN coalesce(a.name, e.claimed_name, '(nameless)') AS source, count(*) AS writes,
  CASE WHEN e.withdrawn_seq IS NULL THEN e.verdict ELSE 'WITHDRAWN' END AS verdict
ORDER BY writes DESC, source
