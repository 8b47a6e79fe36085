// What nearly every batch changes, in one round trip. Each parameter is a list of rows.
// A note or claim whose item was made and deleted in this same batch finds no item.
CALL () {
  UNWIND $items AS row
  MATCH (i:Item {workspace: $workspace, id: row.id})
  SET i += row.changes
}
CALL () {
  UNWIND $notes AS row
  MATCH (i:Item {workspace: $workspace, id: row.item_id})
  CREATE (n:Note {workspace: $workspace})-[:ON]->(i)
  SET n += row
  WITH n, row
  MATCH (a:Actor {workspace: $workspace, id: row.actor_id})
  CREATE (n)-[:BY]->(a)
}
CALL () {
  UNWIND $new_claims AS row
  MATCH (a:Actor {workspace: $workspace, id: row.actor_id})
  CREATE (c:Claim {workspace: $workspace})-[:BY]->(a)
  SET c += row
  WITH c, row
  MATCH (i:Item {workspace: $workspace, id: row.item_id})
  CREATE (c)-[:ON]->(i)
}
CALL () {
  UNWIND $claims AS row
  MATCH (c:Claim {workspace: $workspace, seq: row.seq})
  SET c += row
}
CALL () {
  UNWIND $events AS row
  CREATE (e:Event {workspace: $workspace})
  SET e += row
}
CALL () {
  UNWIND $receipts AS row
  MERGE (r:Receipt {workspace: $workspace, id: row.id})
  SET r += row
}
MATCH (w:Workspace {name: $workspace})
SET w += $changes
