// The ids of the items after the id $after. Takes $workspace, $limit.
MATCH (x:Item) USING INDEX SEEK x:Item(workspace, id)
WHERE x.workspace = $workspace AND x.id > $after
WITH x ORDER BY x.workspace, x.id LIMIT $limit
RETURN x.id AS id
