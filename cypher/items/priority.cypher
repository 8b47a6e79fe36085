// A page of the workspace's items, most urgent first. Ordering by every column of the index
// is what spares the sort. Takes $filter, $after, $limit. Gives record, cursor.
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, priority, number)
WHERE i.workspace = $workspace AND i.priority >= $after[0] AND i.number > 0
  AND [i.priority, i.number] > $after
  AND {{ shown(i) }} AND {{ matches(i) }}
WITH i ORDER BY i.workspace, i.priority, i.number LIMIT $limit
RETURN {{ item(i) }} AS record, [i.priority, i.number] AS cursor
