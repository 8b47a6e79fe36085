// An item's text and author, if the request selects text. They spare a page of items a round trip.
CASE WHEN $with_text THEN {
  text: {{ item_text(this) }},
  author: head(COLLECT {
    MATCH (author:Actor {workspace: $workspace, id: this.actor_id})
    USING INDEX SEEK author:Actor(workspace, id)
    RETURN {{ actor(author) }}
  })
} END
