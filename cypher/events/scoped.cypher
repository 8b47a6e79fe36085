// A page of the log for a caller with a scope. Takes what events/page does.
// It tries the next few events of the whole log, which is enough where most lie in the scope.
// Otherwise it reads a page of each item in the scope, and merges those.
{{ log_end(last) }}
WITH CASE WHEN last < $high[0] THEN last + 1 ELSE $high[0] END AS high
WITH high, COLLECT {
  MATCH (early:Event) USING INDEX SEEK early:Event(workspace, seq)
  WHERE early.workspace = $workspace AND $low[0] < early.seq < high
  RETURN early ORDER BY early.workspace <direction>, early.seq <direction> LIMIT 4 * $limit + 32
} AS nearest
WITH high, size(nearest) < 4 * $limit + 32 AS is_whole, COLLECT {
  UNWIND nearest AS near
  WITH near WHERE {{ event_matches(near) }} AND {{ shown(near) }}
  RETURN near LIMIT $limit
} AS found
WITH high, found, is_whole OR size(found) = $limit AS is_enough
// With a large scope, the log is the shorter way if little of it is left, or the scope has a share in it.
WITH high, found, CASE
  WHEN is_enough THEN 'FRONT'
  WHEN COUNT {
    MATCH (:Item {workspace: $workspace, id: $scope})<-[:CHILD_OF*0..]-(counted) RETURN counted LIMIT 2000
  } < 2000 THEN 'TREE'
  WHEN high - $low[0] < 2000 OR size(found) > 0 THEN 'LOG'
  ELSE 'TREE'
END AS way
CALL (high, found, way) {
  UNWIND CASE WHEN way = 'FRONT' THEN found END AS e
  RETURN e
  UNION ALL
  UNWIND CASE WHEN way = 'LOG' THEN [way] END AS scanned
  CALL (high) {
    MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
    WHERE e.workspace = $workspace AND $low[0] < e.seq < high
      AND {{ event_matches(e) }} AND {{ shown(e) }}
    RETURN e ORDER BY e.workspace <direction>, e.seq <direction> LIMIT $limit
  }
  RETURN e
  UNION ALL
  UNWIND CASE WHEN way = 'TREE' THEN [$scope] END AS owner
  {{ tree_of(i) }}
  CALL (id, high) {
    MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
    WHERE e.workspace = $workspace AND e.item_id = id AND $low[0] < e.seq < high
      AND {{ event_is_wanted(e) }} AND {{ shown(e) }}
    RETURN e ORDER BY e.workspace <direction>, e.item_id <direction>, e.seq <direction> LIMIT $limit
  }
  RETURN e
}
WITH e ORDER BY e.seq <direction> LIMIT $limit
RETURN {{ event(e) }} AS record, [e.seq] AS cursor
