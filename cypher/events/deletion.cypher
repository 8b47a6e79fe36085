// The event that deleted each item, unless it has been undeleted since.
// Takes $keys. Gives key and record.
UNWIND $keys AS key
CALL (key) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > 0
    AND e.kind IN ['item.deleted', 'item.undeleted']
  RETURN e ORDER BY e.workspace DESC, e.item_id DESC, e.seq DESC LIMIT 1
}
WITH key, e WHERE e.kind = 'item.deleted'
RETURN key, {{ event(e) }} AS record
