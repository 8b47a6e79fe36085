// Gives events the properties that come from their facts, and the edge to their item if it is there.
// Takes $workspace, $rows of seq and properties.
UNWIND $rows AS row
MATCH (e:Event {workspace: $workspace, seq: row.seq}) USING INDEX SEEK e:Event(workspace, seq)
SET e += row.properties
WITH e, e.item_id AS id
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
MERGE (e)-[:ABOUT]->(i)
