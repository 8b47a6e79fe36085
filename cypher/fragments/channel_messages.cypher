// Binds the messages of the channel `owner` after the event `since`. With $unread, only those that
// the caller's $party didn't write, and that neither it nor the channel's agent has acknowledged.
MATCH (this:Message) USING INDEX SEEK this:Message(workspace, channel_id, seq)
WHERE this.workspace = $workspace AND this.channel_id = owner AND this.seq > since
  AND (this.item_id IS NULL OR {{ item_id_within(this) }})
  AND NOT ($unread AND (coalesce(this.speaker = $party, false) OR EXISTS {
    (agent)<-[:TO]-(this)<-[by:ACKNOWLEDGES]-(word)
    WHERE word.trusted AND by.party IN [$party, agent.id]
  }))
