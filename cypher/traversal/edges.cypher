// The dependencies among the items $ids, in the order added. $members has those ids as its keys.
// Takes $limit. Gives edges, each a list of from, to, kind and unblock_at.
UNWIND $ids AS id
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
WITH collect(i) AS items
UNWIND items AS near
// An item with more edges than the subgraph has items is asked about each item instead.
WITH items, near, COUNT { (near)-->() } > size(items) AS is_crowded
CALL (items, near, is_crowded) {
  WITH near WHERE NOT is_crowded
  MATCH (near)-[{{ dependency_kinds(d) }}]->(far) WHERE $members[far.id]
  RETURN d, far
  UNION ALL
  UNWIND CASE WHEN is_crowded THEN items ELSE [] END AS far
  MATCH (near)-[{{ dependency_kinds(d) }}]->(far)
  RETURN d, far
}
WITH near, d, far WHERE {{ shown(d) }}
WITH near, d, far LIMIT $limit
WITH near, d, far ORDER BY d.seq
RETURN collect([near.id, far.id, type(d), d.unblock_at]) AS edges
