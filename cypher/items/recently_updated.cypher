// A page of the workspace's items, last changed first. Ordering by every column of the index
// is what spares the sort. Takes $filter, $after, $limit. Gives record, cursor.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, updated_at, number)
WHERE i.workspace = $workspace AND i.updated_at <= $after[0] AND i.number > 0
  AND [i.updated_at, i.number] < $after
  AND {{ shown(i) }} AND {{ matches(i) }}
WITH i ORDER BY i.workspace DESC, i.updated_at DESC, i.number DESC LIMIT $limit
RETURN {{ item(i) }} AS record, [toString(i.updated_at), i.number] AS cursor
