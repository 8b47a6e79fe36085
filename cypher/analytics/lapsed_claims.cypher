// How many claims each actor let lapse.
MATCH (c:Claim {workspace: $workspace})-[:BY]->(a:Actor) WHERE c.seq > 0
WITH a, count(*) AS claims,
  count(CASE WHEN c.end = 'EXPIRED' OR (c.end IS NULL AND c.expires_at <= datetime()) THEN 1 END)
    AS lapsed
WHERE lapsed > 0
RETURN a.name AS actor, lapsed, claims
ORDER BY lapsed DESC, actor
