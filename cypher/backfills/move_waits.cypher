// Moves up to $limit AFTER edges from items to their Finish nodes, beginning at the item $start.
// Each such edge ends at an item, and starts at an Entry node or at that item's parent.
// Takes $workspace. Gives last: the id of the last item that had one, or null.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, id)
WHERE i.workspace = $workspace AND i.id >= $start
MATCH (i)<-[old:AFTER]-(later)
WITH i, old, later ORDER BY i.workspace, i.id LIMIT $limit
WITH old, [i.id, false] AS target, [later.id, later:Entry] AS source
WITH old, target[0] AS id, {{ moment(source) }} AS later, {{ moment(target) }} AS earlier
CREATE (later)-[:AFTER {child: old.child}]->(earlier)
DELETE old
RETURN max(id) AS last
