// Plans by slug. Takes $keys. Gives key and record, which is null for a withheld plan.
UNWIND $keys AS key
MATCH (n:Plan {workspace: $workspace, slug: key}) USING INDEX SEEK n:Plan(workspace, slug)
RETURN key, CASE WHEN {{ shown(n) }} THEN {{ plan(n) }} END AS record
