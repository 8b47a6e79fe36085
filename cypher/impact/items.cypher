// A page of the affected or the $downstream items. Takes $actor_ids, $since, $after, $limit.
{{ doubted_items(i) }} AND i.number > $after[0] AND {{ shown(i) }}
WITH i ORDER BY i.number LIMIT $limit
RETURN {{ item(i) }} AS record, [i.number] AS cursor
