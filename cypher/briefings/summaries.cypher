// The last two moves of each item that have a summary. Takes $keys. Gives key and record, a list.
UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > 0
    AND e.kind = 'item.advanced' AND e.text CONTAINS '"summary":' AND {{ shown(e) }}
  WITH e ORDER BY e.workspace DESC, e.item_id DESC, e.seq DESC LIMIT 2
  RETURN {{ event(e) }}
} AS record
