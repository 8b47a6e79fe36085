// The last move of each item. Takes $keys. Gives key and record, which is null if it is withheld.
UNWIND $keys AS key
CALL (key) {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = key AND e.seq > 0 AND e.kind = 'item.advanced'
  RETURN e ORDER BY e.workspace DESC, e.item_id DESC, e.seq DESC LIMIT 1
}
RETURN key, CASE WHEN {{ shown(e) }} THEN {{ event(e) }} END AS record
