// The ids of items that a walk along $ways from the items `ids` will probably need: at most $ahead
// for each way. Blockers and dependents are found along the cycle check's edges. Without $far, only
// those that are inherited in one step are looked for.
CALL (ids) {
  UNWIND CASE WHEN 'BLOCKERS' IN $ways THEN ids ELSE [] END AS id
  WITH [id, true] AS given
  WITH {{ moment(given) }} AS start
  MATCH path = (start)-[:AFTER|ENTRY*1..]->(x)
  WHERE all(edge IN relationships(path) WHERE {{ passes_down(edge) }})
  WITH DISTINCT x LIMIT 2 * $ahead
  RETURN x.id AS this
  UNION
  UNWIND CASE WHEN 'DEPENDENTS' IN $ways THEN ids ELSE [] END AS id
  WITH [id, $is_inheriting] AS given
  WITH {{ moment(given) }} AS start
  MATCH path = (start)<-[:AFTER|ENTRY*1..]-(x)
  WHERE all(edge IN relationships(path) WHERE {{ passes_down(edge) }})
  WITH DISTINCT x LIMIT 2 * $ahead
  RETURN x.id AS this
  UNION
  UNWIND CASE WHEN $far AND 'ANCESTORS' IN $ways THEN ids ELSE [] END AS id
  MATCH (start:Item {workspace: $workspace, id: id}) USING INDEX SEEK start:Item(workspace, id)
  MATCH (start)-[:CHILD_OF*]->(x)
  WITH DISTINCT x LIMIT $ahead
  RETURN x.id AS this
  UNION
  UNWIND CASE WHEN $far AND 'DESCENDANTS' IN $ways THEN ids ELSE [] END AS id
  MATCH (start:Item {workspace: $workspace, id: id}) USING INDEX SEEK start:Item(workspace, id)
  MATCH (start)<-[:CHILD_OF*]-(x)
  WITH DISTINCT x LIMIT $ahead
  RETURN x.id AS this
  UNION
  UNWIND CASE WHEN $far AND $follows_links THEN ids ELSE [] END AS id
  MATCH (start:Item {workspace: $workspace, id: id}) USING INDEX SEEK start:Item(workspace, id)
  MATCH (start)-[:RELATES_TO|DISCOVERED_FROM|DUPLICATES|SUPERSEDES*]-(x)
  WITH DISTINCT x LIMIT $ahead
  RETURN x.id AS this
}
