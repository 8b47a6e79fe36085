// Up to $limit items after the id $after. Takes $workspace. Gives id and metadata.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, id)
WHERE i.workspace = $workspace AND i.id > $after
WITH i ORDER BY i.workspace, i.id LIMIT $limit
RETURN i.id AS id, i.metadata AS metadata
