// What earlier imports and later work did to items that a file names again. Takes $workspace, $ids.
// Gives id; the import_key, key and body of its imported notes; the events by which imports made
// and changed it; the facts of the edges that were removed here; and is_touched: whether anyone
// has done anything else to it.
// An import marks its events as `imported`, but for those that it logs when it creates the item.
UNWIND $ids AS id
WITH id, COLLECT {
  MATCH (e:Event {workspace: $workspace, item_id: id})
  USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.seq > 0
  RETURN e ORDER BY e.seq
} AS events
WITH id, events,
  [e IN events WHERE e.kind = 'item.created' OR e.facts CONTAINS '"imported":true'] AS marked
WITH id, events, [e IN events WHERE e IN marked
  OR e.kind STARTS WITH 'imported.'
  OR (e.kind = 'note.written' AND e.facts CONTAINS '"createdAt":')
  OR (e.kind IN ['dependency.added', 'plan.adopted', 'orchestration.updated']
    AND e.at IN
      [m IN marked WHERE m.kind <> 'item.created' OR m.facts CONTAINS '"origin":' | m.at])
] AS imported
RETURN id,
  COLLECT {
    MATCH (n:Note {workspace: $workspace, item_id: id})
    USING INDEX SEEK n:Note(workspace, item_id, seq)
    WHERE n.seq > 0 AND n.import_key IS NOT NULL
    RETURN [n.import_key, n.key, CASE WHEN n.key IS NOT NULL THEN n.body END] ORDER BY n.seq
  } AS notes,
  [e IN imported WHERE e.kind STARTS WITH 'item.' OR e.kind = 'dependency.added' | {{ event(e) }}]
    AS imported,
  [e IN events WHERE e.kind = 'dependency.removed' AND NOT e IN imported | e.facts] AS removals,
  any(e IN events WHERE e.trusted AND NOT e IN imported) AS is_touched
