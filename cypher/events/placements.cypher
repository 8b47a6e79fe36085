// The events that gave each item a parent or took it away, for the items $ids, deleted or not, and
// for their present ancestors. Gives id, and writes: the seq and facts of each, oldest first.
UNWIND $ids AS named
CALL (named) {
  RETURN named AS id
  UNION
  MATCH (i:Item {workspace: $workspace, id: named}) USING INDEX SEEK i:Item(workspace, id)
  MATCH (i)-[:CHILD_OF*]->(above)
  RETURN DISTINCT above.id AS id
}
WITH DISTINCT id
RETURN id, COLLECT {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
  WHERE e.workspace = $workspace AND e.item_id = id AND e.seq > 0
    AND (e.kind = 'item.created' OR (e.kind = 'item.updated' AND e.facts CONTAINS '"parentId":'))
  RETURN [e.seq, e.facts] ORDER BY e.seq
} AS writes
