// A page of the items that something holds back. Takes $filter, $after, $limit.
WITH $after[0] AS since
{{ blocked_items(i) }} AND {{ shown(i) }}
WITH i ORDER BY i.workspace, i.number LIMIT $limit
RETURN {{ item(i) }} AS record, [i.number] AS cursor
