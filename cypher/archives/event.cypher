// A workspace's events, for an export. An inbox note or a message also says how it is filed, so that
// an edit to that is seen.
// Takes $workspace, $ranges and $limit, and gives key and records, as graph/records/exporting.py says.
UNWIND $ranges AS range
CALL (range) {
  MATCH (x:Event) USING INDEX SEEK x:Event(workspace, seq)
  WHERE x.workspace = $workspace AND range[0] <= x.seq <= range[1]
  RETURN x, x.seq AS key ORDER BY x.workspace, x.seq LIMIT $limit
}
WITH x, key, {{ event(x) }} AS event
RETURN key, [CASE WHEN x:InboxNote OR x:Message THEN event {.*, mail: {
  labels: [label IN labels(x) WHERE label IN ['InboxNote', 'Message']],
  channel_id: x.channel_id, speaker: x.speaker,
  to: [(x)-[:TO]->(recipient) | coalesce(recipient.channel_id, recipient.id)],
  acknowledged_by: COLLECT {
    MATCH (x)<-[by:ACKNOWLEDGES]-(word) RETURN [word.seq, by.party] ORDER BY word.seq
  }
}} ELSE event END] AS records
