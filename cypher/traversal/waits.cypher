// The items $ids, and others that a walk along $way from them will need, as a `Junction`.
// It looks ahead along the cycle check's edges, which lead from an item to its ancestors and its
// blockers, and leaves out those from a parent's finish to its children's. Without $far, it looks
// ahead only along the hierarchy. Takes $ids, $way, $far, $filter, $everything.
UNWIND $ids AS id
MATCH (start:Finish {workspace: $workspace, id: id}) USING INDEX SEEK start:Finish(workspace, id)
MATCH (start)-[:ENTRY]->(entry)
CALL (start, entry) {
  RETURN start AS moment
  UNION ALL
  WITH entry WHERE $way = 'BLOCKERS'
  MATCH path = (entry)-[:AFTER|ENTRY*1..]->(moment)
  WHERE all(edge IN relationships(path) WHERE {{ passes_down(edge) }})
  RETURN DISTINCT moment
  UNION ALL
  WITH entry WHERE $way = 'DEPENDENTS'
  MATCH path = (entry)<-[:AFTER|ENTRY*1..]-(moment)
  WHERE all(edge IN relationships(path) WHERE {{ passes_down(edge) }})
  RETURN DISTINCT moment
}
WITH DISTINCT moment.id AS id
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
WHERE {{ within(i) }}
RETURN [
  i.id, i.number, {{ walkable(i) }}, coalesce({{ matches(i) }}, false),
  CASE $way WHEN 'BLOCKERS' THEN [(i)-[:CHILD_OF]->(parent) | parent.id]
    ELSE [(i)<-[:CHILD_OF]-(child) | child.id] END,
  CASE $way WHEN 'BLOCKERS'
    THEN [(i)<-[edge:BLOCKS]-(far) WHERE {{ shown(edge) }} OR $everything | far.id]
    ELSE [(i)-[edge:BLOCKS]->(far) WHERE {{ shown(edge) }} OR $everything | far.id] END
] AS record
