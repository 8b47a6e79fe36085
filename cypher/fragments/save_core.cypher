// Saves what nearly every batch changes. Takes lists of rows.
// A restore brings notes and claims whose items are deleted, and those find no item.
CALL () {
  UNWIND $items AS row
  MATCH (i:Item {workspace: $workspace, id: row.key})
  {{ set(i) }}
}
CALL () {
  UNWIND $notes AS row
  CREATE (n {workspace: $workspace})
  {{ set(n) }}
  SET n:Note
  WITH n, row
  CALL (n, row) {
    MATCH (i:Item {workspace: $workspace, id: row.plain.item_id})
    CREATE (n)-[:ON]->(i)
  }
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
  UNWIND $events AS group
  WITH group.item_id AS item_id, group.rows AS rows
  {{ subject(item_id) }}
  UNWIND rows AS row
  CREATE (e {workspace: $workspace})
  {{ set(e) }}
  SET e:Event
  WITH e, subject WHERE subject IS NOT NULL
  CREATE (e)-[:ABOUT]->(subject)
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
  UNWIND $new_receipts AS row
  CREATE (r {workspace: $workspace})
  {{ set(r) }}
  SET r:Receipt
}
CALL () {
  UNWIND $receipts AS row
  MERGE (r:Receipt {workspace: $workspace, id: row.plain.id})
  {{ set(r) }}
}
CALL () {
  UNWIND $reworded AS row
  WITH row, row.realm AS realm, row.kind AS kind, row.id AS id
  MATCH (e:Embedding {realm: realm, kind: kind, id: id}) USING INDEX SEEK e:Embedding(realm, kind, id)
  WHERE e.wording <> coalesce(row.wording, '')
  DELETE e
}
