// The items that an agent or a host paused, or that anyone paused with a question. Gives the item,
// shown, the pauser's name, and the seq, time and facts of the move.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, role, number)
WHERE i.workspace = $workspace AND i.role = 'BLOCKED' AND i.number > 0
  AND i.paused_by >= '' AND {{ within(i) }}
WITH i, i.id AS id, i.paused_by AS pauser_id
MATCH (pauser:Actor {workspace: $workspace, id: pauser_id})
USING INDEX SEEK pauser:Actor(workspace, id)
CALL (id) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = id AND e.seq > 0 AND e.kind = 'item.advanced'
  RETURN e ORDER BY e.workspace DESC, e.item_id DESC, e.seq DESC LIMIT 1
}
WITH i, pauser, e WHERE pauser.kind <> 'PERSON' OR e.facts CONTAINS '"pausedFor"'
RETURN {{ item(i) }} AS item, {{ shown(i) }} AS shown, pauser.name AS by,
  e.seq AS seq, toString(e.at) AS at, e.facts AS facts
