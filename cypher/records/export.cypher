// A workspace's records of one declared kind, for an export. With $needs_item, one that has lost the
// edge to its item is left out, since reads no longer find it, and `verify` then reports it as removed.
// Takes $workspace, $ranges and $limit, and gives key and records, as graph/records/exporting.py says.
UNWIND $ranges AS range
CALL (range) {
  MATCH (x:<label>) USING INDEX SEEK x:<label>(workspace, <order>)
  WHERE x.workspace = $workspace AND range[0] <= x.<order> <= range[1]
  RETURN x, x.<order> AS key ORDER BY x.workspace, x.<order> LIMIT $limit
}
WITH x, key, NOT $needs_item OR EXISTS { (x)-->(i:Item) WHERE i.id = x.item_id } AS is_found
RETURN key, CASE WHEN is_found THEN [{{ <name>(x) }}] ELSE [] END AS records
