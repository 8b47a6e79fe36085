// The notes that may have been copied from a plan that the event $since stashed: those written with
// their items, whose text is one of $bodies. Takes $workspace. Gives whole_notes.
MATCH (n:Note) USING INDEX SEEK n:Note(workspace, id)
WHERE n.workspace = $workspace AND n.id >= '' AND n.seq > $since AND n.signature IS NULL
  AND NOT n.is_blank AND n.body IN $bodies
CALL (n) {
  MATCH (e:Event {workspace: $workspace, item_id: n.item_id})
  USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.seq > 0 AND e.kind = 'item.created'
  RETURN e.at AS created_at LIMIT 1
}
WITH n WHERE n.at = created_at
RETURN collect({{ note(n) }}) AS whole_notes
