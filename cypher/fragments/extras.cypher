// An item's text and author, if the request selects text and this text is short. They spare a page
// of items a round trip.
CASE WHEN $with_text AND ($longest IS NULL OR {{ text_size(this) }} <= $longest) THEN {
  text: {{ item_text(this) }},
  author: head(COLLECT {
    MATCH (author:Actor {workspace: $workspace, id: this.actor_id})
    USING INDEX SEEK author:Actor(workspace, id)
    RETURN {{ actor(author) }}
  })
} END
