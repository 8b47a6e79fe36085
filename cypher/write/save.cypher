// What nearly every batch changes, in one round trip. Each parameter is a list of rows.
// A note or claim whose item was made and deleted in this same batch finds no item.
CALL () {
  UNWIND $items AS row
  MATCH (i:Item {workspace: $workspace, id: row.key})
  {{ set(i) }}
}
CALL () {
  UNWIND $notes AS row
  MATCH (i:Item {workspace: $workspace, id: row.plain.item_id})
  CREATE (n:Note {workspace: $workspace})-[:ON]->(i)
  {{ set(n) }}
  WITH n, row
  MATCH (a:Actor {workspace: $workspace, id: row.plain.actor_id})
  CREATE (n)-[:BY]->(a)
}
CALL () {
  UNWIND $new_claims AS row
  MATCH (a:Actor {workspace: $workspace, id: row.plain.actor_id})
  CREATE (c:Claim {workspace: $workspace})-[:BY]->(a)
  {{ set(c) }}
  WITH c, row
  MATCH (i:Item {workspace: $workspace, id: row.plain.item_id})
  CREATE (c)-[:ON]->(i)
}
CALL () {
  UNWIND $claims AS row
  MATCH (c:Claim {workspace: $workspace, seq: row.key})
  {{ set(c) }}
}
CALL () {
  UNWIND $events AS row
  CREATE (e {workspace: $workspace})
  {{ set(e) }}
  SET e:Event
}
CALL () {
  UNWIND $reliances AS row
  MATCH (move:Event {workspace: $workspace, seq: row.seq})
  CALL (row) {
    UNWIND row.note_ids AS id
    MATCH (word:Note {workspace: $workspace, id: id}) RETURN word
    UNION ALL
    UNWIND row.event_seqs AS seq
    MATCH (word:Event {workspace: $workspace, seq: seq}) RETURN word
  }
  CREATE (move)-[:RELIED_ON]->(word)
}
CALL () {
  UNWIND $receipts AS row
  MERGE (r:Receipt {workspace: $workspace, id: row.plain.id})
  {{ set(r) }}
}
UNWIND $changes AS row
MATCH (w:Workspace {name: $workspace})
SET w.settled = row.settled
{{ set(w) }}
