// The current notes under $keys, on unfinished items, that no person has approved. The rules filter
// them. Gives the item's id, the note's key, and shown.
UNWIND $keys AS key
MATCH (n:Note {workspace: $workspace, current_key: key})
USING INDEX SEEK n:Note(workspace, current_key, item_id)
WHERE n.item_id >= '' AND {{ may_await_review(n) }}
MATCH (n)-[:ON]->(i) WHERE i.role <> 'TERMINAL' AND {{ within(i) }}
RETURN i.id AS id, n.key AS key, {{ note_shown(n) }} AS shown
