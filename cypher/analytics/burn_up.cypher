// For each day on which they changed, how many items there were to do in all, and how many were done.
// A cancelled item leaves the scope on that day. A reopened one is done only from its last finish.
MATCH (i:Item {workspace: $workspace}) WHERE i.id IS NOT NULL AND i.trusted
WITH i, date(coalesce(i.finished_at, i.updated_at)) AS finished
UNWIND [{day: date(i.created_at), scope: 1, done: 0}] + CASE
  WHEN i.outcome = 'DONE' THEN [{day: finished, scope: 0, done: 1}]
  WHEN i.role = 'TERMINAL' THEN [{day: finished, scope: -1, done: 0}]
  ELSE []
END AS change
WITH change.day AS day, sum(change.scope) AS scope, sum(change.done) AS done ORDER BY day
WITH collect(day) AS days, collect(scope) AS scopes, collect(done) AS dones
UNWIND range(0, size(days) - 1) AS n
RETURN days[n] AS day, reduce(total = 0, each IN scopes[..n + 1] | total + each) AS scope,
  reduce(total = 0, each IN dones[..n + 1] | total + each) AS done
