// Hours from an item's creation to its completion, by type.
MATCH (i:Item {workspace: $workspace, role: 'TERMINAL'})
WHERE i.number > 0 AND i.trusted AND i.outcome = 'DONE' AND i.finished_at IS NOT NULL
WITH i, duration.inSeconds(i.created_at, i.finished_at).seconds / 3600.0 AS hours
RETURN coalesce(i.type, '(none)') AS type,
  round(percentileCont(hours, 0.5), 2) AS median_hours,
  round(percentileCont(hours, 0.9), 2) AS p90_hours, count(*) AS items
ORDER BY items DESC, type
