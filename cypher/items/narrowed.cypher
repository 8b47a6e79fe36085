// A page of the few items that a narrow filter names, sorted by the property $by.
// Takes $filter, $by, $descending, $after, $limit. Gives record, cursor.
{{ narrowed_items(i) }}
WITH i, [i[$by], i.number] AS place
WHERE {{ shown(i) }} AND CASE WHEN $descending THEN place < $after ELSE place > $after END
WITH i, place ORDER BY CASE WHEN $descending THEN place END DESC, place LIMIT $limit
RETURN {{ item(i) }} AS record,
  [CASE $by WHEN 'priority' THEN place[0] ELSE toString(place[0]) END, place[1]] AS cursor
