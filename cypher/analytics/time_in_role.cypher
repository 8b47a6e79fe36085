// Hours that items spent in each role before they moved on.
MATCH (e:Event {workspace: $workspace})
WHERE e.seq > 0 AND e.trusted AND e.kind IN ['item.created', 'item.advanced']
WITH e ORDER BY e.seq
WITH e.item_id AS item, collect(e) AS moves
MATCH (i:Item {workspace: $workspace, id: item}) WHERE i.trusted
UNWIND range(1, size(moves) - 1) AS n
WITH split(split(moves[n].facts, '"from":"')[1], '"')[0] AS role,
  duration.inSeconds(moves[n - 1].at, moves[n].at).seconds / 3600.0 AS hours
RETURN role, round(percentileCont(hours, 0.5), 2) AS median_hours,
  round(max(hours), 2) AS longest_hours, count(*) AS stays
ORDER BY role
