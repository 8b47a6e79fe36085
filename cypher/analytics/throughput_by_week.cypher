// How many items were completed in each week.
MATCH (i:Item {workspace: $workspace, role: 'TERMINAL'})
WHERE i.number > 0 AND i.trusted AND i.outcome = 'DONE' AND i.finished_at IS NOT NULL
RETURN date.truncate('week', i.finished_at) AS week, count(*) AS completed
ORDER BY week
