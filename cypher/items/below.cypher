// All that lies below the items $ids, at most $limit of them. Takes $workspace.
// Gives id, parent_id and number.
UNWIND $ids AS id
MATCH (:Item {workspace: $workspace, id: id})<-[:CHILD_OF*]-(i)
WITH DISTINCT i LIMIT $limit
RETURN i.id AS id, i.parent_id AS parent_id, i.number AS number
