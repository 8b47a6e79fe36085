// What decides the lanes of up to $limit items after the id $after. Takes $workspace.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, id)
WHERE i.workspace = $workspace AND i.id > $after
WITH i ORDER BY i.workspace, i.id LIMIT $limit
RETURN i.id AS id, {{ lane(i) }} AS lane
