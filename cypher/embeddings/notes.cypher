// The ids of the notes after the id $after. Takes $workspace, $limit.
MATCH (x:Note) USING INDEX SEEK x:Note(workspace, id)
WHERE x.workspace = $workspace AND x.id > $after
WITH x ORDER BY x.workspace, x.id LIMIT $limit
RETURN x.id AS id
