// A page of one $list of the items in doubt. Takes $actor_ids, $since, $after, $limit.
{{ doubted_items(i) }} AND i.number > $after[0] AND {{ shown(i) }}
WITH i ORDER BY i.number LIMIT $limit
RETURN {{ item(i) }} AS record, [i.number] AS cursor
