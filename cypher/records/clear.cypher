// Deletes some of a closed workspace's records of one declared kind.
// Takes $workspace, $least (a value before the first). Gives a row if it found any.
MATCH (x:<label>) USING INDEX SEEK x:<label>(workspace, <order>)
WHERE x.workspace = $workspace AND x.<order> >= $least
WITH x LIMIT 2000
{{ delete_record(x) }}
WITH count(*) AS deleted WHERE deleted > 0
RETURN deleted
