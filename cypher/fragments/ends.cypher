// The ids of the items that the edges of `i` lead to along `way`. A withheld child is kept if it has
// children, since they inherit through it.
CALL (i, way) {
  WITH i WHERE way = 'BLOCKERS' MATCH (i)<-[edge:BLOCKS]-(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'DEPENDENTS' MATCH (i)-[edge:BLOCKS]->(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'RELATED' MATCH (i)-[edge:RELATES_TO]-(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'DISCOVERED_FROM' MATCH (i)-[edge:DISCOVERED_FROM]->(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'DISCOVERIES' MATCH (i)<-[edge:DISCOVERED_FROM]-(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'DUPLICATE_OF' MATCH (i)-[edge:DUPLICATES]->(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'DUPLICATES' MATCH (i)<-[edge:DUPLICATES]-(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'SUPERSEDED' MATCH (i)-[edge:SUPERSEDES]->(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'SUPERSEDED_BY' MATCH (i)<-[edge:SUPERSEDES]-(far) RETURN edge, far
  UNION ALL
  WITH i WHERE way = 'DESCENDANTS' MATCH (i)<-[edge:CHILD_OF]-(far) RETURN edge, far
}
WITH edge, far WHERE CASE WHEN way = 'DESCENDANTS' THEN {{ walkable(far) }} OR far.children > 0
  ELSE ({{ shown(edge) }} OR $everything) AND {{ walkable(far) }} AND {{ within(far) }} END
RETURN DISTINCT far.id AS this
