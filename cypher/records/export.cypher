// A workspace's records of one declared kind, for an export. One that has lost the edge to its item
// is left out, since reads no longer find it, and `verify` then reports it as removed.
// Takes $workspace, $least (a value before the first), $needs_item. Gives record.
MATCH (x:<label>) USING INDEX SEEK x:<label>(workspace, <order>)
WHERE x.workspace = $workspace AND x.<order> >= $least
WITH x ORDER BY x.workspace, x.<order>
WHERE NOT $needs_item OR EXISTS { (x)-->(i:Item) WHERE i.id = x.item_id }
RETURN {{ <name>(x) }} AS record
