// The count for agents/page.
WITH 0 AS since
{{ matching_agents(g) }}
RETURN count(g) AS total, 0 AS withheld
