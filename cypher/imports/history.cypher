// What earlier imports and later work did to items that a file names again.
// Takes $workspace, $ids. Gives id, import_keys of its notes, and the facts of its removed edges.
UNWIND $ids AS id
RETURN id,
  COLLECT {
    MATCH (n:Note {workspace: $workspace, item_id: id})
    USING INDEX SEEK n:Note(workspace, item_id, seq)
    WHERE n.seq > 0 AND n.import_key IS NOT NULL
    RETURN n.import_key
  } AS import_keys,
  COLLECT {
    MATCH (e:Event {workspace: $workspace, item_id: id})
    USING INDEX SEEK e:Event(workspace, item_id, seq)
    WHERE e.seq > 0 AND e.kind = 'dependency.removed'
    RETURN e.facts
  } AS removals
