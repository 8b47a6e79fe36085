// A page of the ready queue. Takes $queues, $filter, $after, $limit and $filtered.
// Gives id, cursor, and record and extras, which are null for a withheld item.
WITH datetime($now) AS now
{{ ready_items(i) }}
RETURN i.id AS id, [i.rank, i.number] AS cursor,
  CASE WHEN {{ shown(i) }} THEN {{ item(i) }} END AS record,
  CASE WHEN {{ shown(i) }} THEN {{ extras(i) }} END AS extras
