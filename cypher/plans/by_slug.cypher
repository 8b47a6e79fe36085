// Plans by slug. A scope shows those that the caller wrote, or that an item within it adopted.
// Takes $keys. Gives key and record, which is null for a withheld plan.
UNWIND $keys AS key
MATCH (n:Plan {workspace: $workspace, slug: key}) USING INDEX SEEK n:Plan(workspace, slug)
WITH key, n, {item_id: n.adopted_by_id} AS adoption
WHERE n.actor_id IN $acts_as OR {{ item_id_within(adoption) }}
WITH key, CASE WHEN {{ shown(n) }} THEN {{ plan(n) }} END AS plan
RETURN key, plan {.*, markdown: CASE
  WHEN $no_text THEN '' WHEN size(plan.markdown) > $longest THEN size(plan.markdown) ELSE plan.markdown
END} AS record
