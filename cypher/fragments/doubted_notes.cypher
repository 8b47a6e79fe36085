// Binds the notes that those events wrote, each with its item `i`.
{{ events_since(e) }} AND e.kind = 'note.written'
WITH 'n-' + toString(e.seq) AS id
MATCH (this:Note {workspace: $workspace, id: id})-[:ON]->(i)
USING INDEX SEEK this:Note(workspace, id)
WHERE {{ within(i) }}
