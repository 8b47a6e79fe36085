// Forgets some of the receipts that have expired. Gives how many.
MATCH (r:Receipt) WHERE r.expires_at < datetime()
WITH r LIMIT 2000
DELETE r
RETURN count(*) AS swept
