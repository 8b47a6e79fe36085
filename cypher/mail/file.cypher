// Files the events that are inbox notes, messages or acknowledgements, so that they can be found.
// Takes $workspace, $rows of seq and one of to_id, channel_id and seqs.
UNWIND $rows AS row
MATCH (e:Event {workspace: $workspace, seq: row.seq}) USING INDEX SEEK e:Event(workspace, seq)
CALL (e, row) {
  WITH e, row WHERE row.to_id IS NOT NULL
  SET e:InboxNote
  WITH e, row
  MATCH (i:Item {workspace: $workspace, id: row.to_id})
  CREATE (e)-[:TO]->(i)
}
CALL (e, row) {
  WITH e, row WHERE row.channel_id IS NOT NULL
  SET e:Message, e.channel_id = row.channel_id, e.speaker = row.speaker
  WITH e, row
  MATCH (g:Agent {workspace: $workspace, channel_id: row.channel_id})
  USING INDEX SEEK g:Agent(workspace, channel_id)
  CREATE (e)-[:TO]->(g)
}
CALL (e, row) {
  UNWIND row.seqs AS seq
  MATCH (sent:Event {workspace: $workspace, seq: seq}) USING INDEX SEEK sent:Event(workspace, seq)
  CREATE (e)-[:ACKNOWLEDGES {party: row.party}]->(sent)
}
