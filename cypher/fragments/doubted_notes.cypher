// Binds the notes that those events wrote, each with its item `i`.
{{ deeds(e) }} AND e.kind = 'note.written'
MATCH (this:Note {workspace: $workspace, id: 'n-' + toString(e.seq)})-[:ON]->(i)
USING INDEX SEEK this:Note(workspace, id)
WHERE {{ within(i) }}
