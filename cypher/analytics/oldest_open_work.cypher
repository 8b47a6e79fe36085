// The 20 unfinished items that have gone longest without a change.
UNWIND ['QUEUE', 'WORK', 'REVIEW', 'BLOCKED'] AS role
MATCH (i:Item {workspace: $workspace, role: role}) WHERE i.number > 0 AND i.trusted
WITH i ORDER BY i.updated_at, i.id LIMIT 20
RETURN i.id AS item, duration.inDays(i.updated_at, datetime()).days AS idle_days,
  i.role AS role, i.title AS title
