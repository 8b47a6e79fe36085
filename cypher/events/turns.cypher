// The last moves and handoffs of each item, newest first. Takes $keys. Gives key and record, a list.
UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > 0
    AND e.kind IN ['item.advanced', 'item.handed_off'] AND {{ shown(e) }}
  WITH e ORDER BY e.workspace DESC, e.item_id DESC, e.seq DESC LIMIT 8
  RETURN {{ event(e) }}
} AS record
