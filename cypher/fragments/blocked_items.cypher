// Binds the items made after the event `since` that something holds back at $now.
MATCH (this:Item) USING INDEX SEEK this:Item(workspace, number, held_until)
WHERE this.workspace = $workspace AND this.number > since AND this.held_until > datetime($now)
  AND {{ matches(this) }}
