// The number of an item's last move, whatever its trust. Takes $item_id. Gives seq, or null.
OPTIONAL CALL () {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = $item_id AND e.seq > 0 AND e.kind = 'item.advanced'
  RETURN e ORDER BY e.workspace DESC, e.item_id DESC, e.seq DESC LIMIT 1
}
RETURN e.seq AS seq
