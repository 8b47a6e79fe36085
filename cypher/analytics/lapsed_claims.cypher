// How many claims each actor let lapse, with its delegates.
MATCH (i:Item)<-[:ON]-(c:Claim {workspace: $workspace})-[:BY]->(holder:Actor)
WHERE c.seq > 0 AND i.trusted
MATCH (a:Actor {workspace: $workspace, id: coalesce(last(holder.lineage), holder.id)})
WITH a, count(*) AS claims,
  count(CASE WHEN c.end = 'EXPIRED' OR (c.end IS NULL AND c.expires_at <= datetime()) THEN 1 END)
    AS lapsed
WHERE lapsed > 0
RETURN a.name AS actor, lapsed, claims
ORDER BY lapsed DESC, actor
