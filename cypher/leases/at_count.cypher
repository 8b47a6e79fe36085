// The count for leases/at.
{{ leased_at(l) }}
RETURN count(l) AS total, 0 AS withheld
