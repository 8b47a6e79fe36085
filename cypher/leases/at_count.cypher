// The count for leases/at.
{{ leases_at(l) }}
RETURN count(l) AS total, 0 AS withheld
