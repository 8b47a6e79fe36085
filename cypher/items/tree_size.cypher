// How many items lie below $id, counted as far as $limit. Gives size.
MATCH (:Item {workspace: $workspace, id: $id})<-[:CHILD_OF*]-(i)
WITH DISTINCT i LIMIT $limit
RETURN count(i) AS size
