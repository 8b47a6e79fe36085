// The parties that worked on an item, as a list. If nobody held or submitted it and none of its
// children is done, that is whoever completed it.
CASE
  WHEN this.workers IS NOT NULL THEN this.workers
  WHEN this.moved_seq IS NULL OR this.done_children IS NOT NULL THEN []
  ELSE COLLECT {
    MATCH (move:Event {workspace: $workspace, seq: this.moved_seq})
    USING INDEX SEEK move:Event(workspace, seq)
    WITH move.actor_id AS mover_id
    MATCH (mover:Actor {workspace: $workspace, id: mover_id})
    USING INDEX SEEK mover:Actor(workspace, id)
    RETURN coalesce(last(mover.lineage), mover.id)
  }
END
