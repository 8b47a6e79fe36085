// Registers or changes agents. A manager comes before those who report to it.
// Takes $workspace, $rows.
UNWIND $rows AS row
CALL (row) {
  MATCH (a:Actor {workspace: $workspace, id: row.plain.id})
  MERGE (g:Agent {workspace: $workspace, id: a.id})
  MERGE (g)-[:IS]->(a)
  {{ set(g) }}
  WITH g
  MATCH (manager:Agent {workspace: $workspace, id: g.manager_id})
  MERGE (g)-[:REPORTS_TO]->(manager)
}
