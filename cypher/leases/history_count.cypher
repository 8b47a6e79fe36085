// The count for leases/history.
WITH 0 AS since
{{ leased_ever(l) }}
RETURN count(l) AS total, 0 AS withheld
