// A page of the workspace's items, newest first. Ordering by every column of the index
// is what spares the sort. Takes $filter, $after, $limit. Gives record, cursor.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, created_at, number)
WHERE i.workspace = $workspace AND i.created_at <= $after[0] AND i.number > 0
  AND [i.created_at, i.number] < $after
  AND {{ shown(i) }} AND {{ matches(i) }}
WITH i ORDER BY i.workspace DESC, i.created_at DESC, i.number DESC LIMIT $limit
RETURN {{ item(i) }} AS record, [toString(i.created_at), i.number] AS cursor
