// The bodies of the notes after the id $after: up to $limit, and fewer if they are long.
// Takes $workspace, and $size in characters.
MATCH (n:Note) USING INDEX SEEK n:Note(workspace, id)
WHERE n.workspace = $workspace AND n.id > $after
WITH n ORDER BY n.workspace, n.id LIMIT $limit
{{ first_by_size(n) }}
RETURN n.id AS id, n.body AS body
