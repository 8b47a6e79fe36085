// A page of the unfinished items that have a gate. Takes $after, $limit.
{{ gated_items(i) }}
WITH i WHERE {{ shown(i) }} AND i.number > $after[0]
WITH i ORDER BY i.number LIMIT $limit
RETURN {{ item(i) }} AS record, [i.number] AS cursor
