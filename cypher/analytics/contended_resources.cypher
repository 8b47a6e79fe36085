// How often each exclusive resource was leased, and for how long in all.
// A lease counts even if its item is withheld or deleted, since it kept others waiting.
MATCH (l:Lease {workspace: $workspace}) WHERE l.seq > 0
WITH l, coalesce(l.ended_at,
  CASE WHEN l.expires_at < datetime() THEN l.expires_at ELSE datetime() END) AS until
RETURN l.resource AS resource, count(*) AS leases, count(DISTINCT l.item_id) AS items,
  round(sum(duration.inSeconds(l.acquired_at, until).seconds) / 3600.0, 2) AS hours_held
ORDER BY leases DESC, resource
