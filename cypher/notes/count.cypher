// The counts for notes/page.
UNWIND $owners AS owner
WITH owner, 0 AS since
MATCH (i:Item {workspace: $workspace, id: owner})
{{ notes_on(n) }}
WITH owner, {{ note_shown(n) }} AS shown
RETURN owner, {{ counts(shown) }}
