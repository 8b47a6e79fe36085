// What the attempts that were open at any time since $since have used. Those of deleted items and
// of withdrawn runners count too, since their money is gone all the same. Gives one row.
MATCH (a:Attempt) USING INDEX SEEK a:Attempt(workspace, until)
WHERE a.workspace = $workspace AND a.until >= datetime($since) AND {{ item_id_within(a) }}
RETURN toFloat(sum(a.cost_usd)) AS cost_usd, sum(a.input_tokens) AS input_tokens,
  sum(a.output_tokens) AS output_tokens, count(a) AS attempts,
  count(a) - count(a.cost_usd) AS unpriced_attempts
