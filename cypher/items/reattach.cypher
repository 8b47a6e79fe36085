// Links undeleted items to their notes, claims, inbox notes and attempts again.
// Takes $workspace, $rows of ids.
UNWIND $rows AS id
MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
CALL (i, id) {
  MATCH (n:Note {workspace: $workspace, item_id: id})
  USING INDEX SEEK n:Note(workspace, item_id, seq)
  WHERE n.seq > 0
  MERGE (n)-[:ON]->(i)
}
CALL (i, id) {
  MATCH (e:Event {workspace: $workspace, item_id: id})
  USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.seq > 0 AND e.kind = 'claim.taken'
  WITH i, e.seq AS seq
  MATCH (c:Claim {workspace: $workspace, seq: seq}) USING INDEX SEEK c:Claim(workspace, seq)
  MERGE (c)-[:ON]->(i)
}
CALL (i, id) {
  MATCH (sent:InboxNote {workspace: $workspace, item_id: id})
  USING INDEX SEEK sent:InboxNote(workspace, item_id, seq)
  WHERE sent.seq > 0
  MERGE (sent)-[:TO]->(i)
}
CALL (i, id) {
  MATCH (a:Attempt {workspace: $workspace, item_id: id})
  USING INDEX SEEK a:Attempt(workspace, item_id)
  MERGE (a)-[:ON]->(i)
}
