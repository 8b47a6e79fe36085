// Gives events the properties that come from their facts, and the edge to their item.
// Takes $workspace, $rows of seq and properties.
UNWIND $rows AS row
MATCH (e:Event {workspace: $workspace, seq: row.seq}) USING INDEX SEEK e:Event(workspace, seq)
SET e += row.properties
WITH e, e.item_id AS item_id WHERE item_id IS NOT NULL
{{ subject(item_id) }}
MERGE (e)-[:ABOUT]->(subject)
