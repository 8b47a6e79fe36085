// A workspace's events, for an export. An inbox note or a message also says how it is filed, so that
// an edit to that is seen. Takes $workspace. Gives record.
MATCH (x:Event) USING INDEX SEEK x:Event(workspace, seq)
WHERE x.workspace = $workspace AND x.seq >= 0
WITH x ORDER BY x.workspace, x.seq
WITH x, {{ event(x) }} AS event
RETURN CASE WHEN x:InboxNote OR x:Message THEN event {.*, mail: {
  labels: [label IN labels(x) WHERE label IN ['InboxNote', 'Message']],
  channel_id: x.channel_id, speaker: x.speaker,
  to: [(x)-[:TO]->(recipient) | coalesce(recipient.channel_id, recipient.id)],
  acknowledged_by: COLLECT {
    MATCH (x)<-[by:ACKNOWLEDGES]-(word) RETURN [word.seq, by.party] ORDER BY word.seq
  }
}} ELSE event END AS record
