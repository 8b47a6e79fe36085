// Whether the log has an event about each item. Takes $keys. Gives key and record.
UNWIND $keys AS key
RETURN key, EXISTS {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > 0
} AS record
