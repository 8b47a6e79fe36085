// What each agent's attempts have cost with each model, dearest first. `unpriced` reported no cost.
MATCH (a:Attempt {workspace: $workspace})-[:RAN]->(agent:Actor)
WHERE a.seq > 0 AND a.trusted
RETURN agent.name AS agent, a.model AS model, round(toFloat(sum(a.cost_usd)), 2) AS usd,
  sum(a.input_tokens + a.output_tokens) AS tokens, count(*) AS attempts,
  count(*) - count(a.cost_usd) AS unpriced
ORDER BY usd DESC, tokens DESC, agent, model
