// Binds the inbox notes of `owner` after the event `since`; with $unread, only those.
MATCH (this:InboxNote) USING INDEX SEEK this:InboxNote(workspace, item_id, seq)
WHERE this.workspace = $workspace AND this.item_id = owner AND this.seq > since
  AND NOT ($unread AND EXISTS { (this)<-[:ACKNOWLEDGES]-(word) WHERE word.trusted })
