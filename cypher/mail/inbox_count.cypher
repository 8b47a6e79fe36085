// The counts for mail/inbox.
UNWIND $owners AS owner
WITH owner, 0 AS since
{{ inbox_notes(e) }}
WITH owner, {{ shown(e) }} AS shown
RETURN owner, {{ counts(shown) }}
