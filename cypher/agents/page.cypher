// A page of the agents, in the order registered. Takes $filter, $available, $after, $limit.
WITH $after[0] AS since
{{ matching_agents(g) }}
WITH g ORDER BY g.seq LIMIT $limit
RETURN {{ agent(g) }} AS record, [g.seq] AS cursor
