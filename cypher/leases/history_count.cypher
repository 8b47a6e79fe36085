// The count for leases/history.
WITH 0 AS since
{{ lease_history(l) }}
RETURN count(l) AS total, 0 AS withheld
