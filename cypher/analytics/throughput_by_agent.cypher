// How many items each actor completed. Cascades don't count.
MATCH (e:Event {workspace: $workspace})
WHERE e.seq > 0 AND e.trusted AND e.kind = 'item.advanced'
  AND e.facts CONTAINS '"trigger":"COMPLETE"' AND NOT e.facts CONTAINS '"causedBy":'
MATCH (a:Actor {workspace: $workspace, id: e.actor_id})
RETURN a.name AS actor, count(*) AS completed
ORDER BY completed DESC, actor
