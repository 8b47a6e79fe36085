// What runners' attempts have cost for each item, dearest first. `unpriced` reported no cost.
MATCH (a:Attempt {workspace: $workspace})-[:ON]->(i:Item)
WHERE a.seq > 0 AND a.trusted AND i.trusted
RETURN i.id AS item, round(toFloat(sum(a.cost_usd)), 2) AS usd,
  sum(a.input_tokens + a.output_tokens) AS tokens, count(*) AS attempts,
  count(*) - count(a.cost_usd) AS unpriced, i.title AS title
ORDER BY usd DESC, tokens DESC, item
