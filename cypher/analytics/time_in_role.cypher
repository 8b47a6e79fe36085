// Hours that items spent in each role before they moved on.
MATCH (e:Event {workspace: $workspace})-[:ABOUT]->(i:Item)
WHERE e.seq > 0 AND e.trusted AND i.trusted AND e.kind IN ['item.created', 'item.advanced']
WITH e, i ORDER BY e.seq
WITH i, collect(e) AS moves
UNWIND range(1, size(moves) - 1) AS n
WITH moves[n].from_role AS role,
  duration.inSeconds(moves[n - 1].at, moves[n].at).seconds / 3600.0 AS hours
RETURN role, round(percentileCont(hours, 0.5), 2) AS median_hours,
  round(max(hours), 2) AS longest_hours, count(*) AS stays
ORDER BY role
