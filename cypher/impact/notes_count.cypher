// The counts for impact/notes.
{{ doubted_notes(n) }}
WITH {{ note_shown(n) }} AS shown
RETURN {{ counts(shown) }}
