// Some of the current notes under $keys that no person has approved. The rules filter them.
// Takes $after, $limit. Gives the item's id, cursor, and record, which is null if withheld.
UNWIND $keys AS key
MATCH (n:Note {workspace: $workspace, current_key: key})
USING INDEX SEEK n:Note(workspace, current_key, item_id)
WHERE n.item_id >= '' AND n.seq > $after[0] AND {{ may_await_review(n) }}
MATCH (n)-[:ON]->(i) WHERE {{ within(i) }}
WITH n, i ORDER BY n.seq LIMIT $limit
RETURN i.id AS id, [n.seq] AS cursor, n.key AS key,
  CASE WHEN {{ note_shown(n) }} THEN {{ note(n) }} END AS record
