// Binds the items of one $list. 'affected': those that the events moved, or let through a gate.
// 'downstream': those that have moved on since and come after these, by the cycle check's edges.
// 'altered': those whose fields, dependencies or gates the events set or took away.
WITH COLLECT {
  {{ events_since(e) }}
  CALL (e) {
    WITH e WHERE e.kind = 'item.advanced' RETURN e AS move
    UNION
    MATCH (e)<-[:RELIED_ON]-(move) RETURN move
    UNION
    MATCH (n:Note {workspace: $workspace, id: 'n-' + toString(e.seq)})<-[:RELIED_ON]-(move)
    USING INDEX SEEK n:Note(workspace, id)
    RETURN move
  }
  MATCH (moved:Item {workspace: $workspace, id: move.item_id})
  USING INDEX SEEK moved:Item(workspace, id)
  RETURN DISTINCT moved
} AS affected
CALL (affected) {
  WITH affected WHERE $list = 'affected'
  UNWIND affected AS this
  RETURN this
  UNION
  WITH affected WHERE $list = 'downstream'
  UNWIND [item IN affected | item.id] AS id
  MATCH (start:Finish {workspace: $workspace, id: id}) USING INDEX SEEK start:Finish(workspace, id)
  MATCH (start)<-[:AFTER|ENTRY*]-(moment)
  WITH DISTINCT moment, affected
  MATCH (this:Item {workspace: $workspace, id: moment.id}) USING INDEX SEEK this:Item(workspace, id)
  WHERE this.moved_seq >= $since AND NOT this IN affected
    AND (moment:Entry OR this.role = 'REVIEW' OR this.outcome = 'DONE')
  RETURN this
  UNION
  WITH affected WHERE $list = 'altered'
  {{ events_since(e) }} AND e.kind IN ['item.created', 'item.updated', 'dependency.added',
                                'dependency.removed', 'gate.added', 'gate.removed']
  WITH DISTINCT e.item_id AS id
  MATCH (this:Item {workspace: $workspace, id: id}) USING INDEX SEEK this:Item(workspace, id)
  RETURN this
}
WITH this WHERE {{ within(this) }}
