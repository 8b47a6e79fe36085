// The searched text of the items after the id $after: up to $limit, and fewer if it is long.
// Takes $workspace, and $size in characters.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, id)
WHERE i.workspace = $workspace AND i.id > $after
WITH i ORDER BY i.workspace, i.id LIMIT $limit
{{ first_by_size(i) }}
RETURN i.id AS id, i.title AS title, i.tags AS tags, i.summary AS summary,
  i.description AS description, i.links AS links
