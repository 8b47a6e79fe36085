// The count for agents/page.
WITH 0 AS since
{{ enlisted(g) }}
RETURN count(g) AS total, 0 AS withheld
