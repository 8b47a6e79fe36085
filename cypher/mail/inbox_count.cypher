// The counts for mail/inbox.
UNWIND $owners AS owner
WITH owner, 0 AS since
{{ inboxed(e) }}
WITH owner, {{ shown(e) }} AS shown
RETURN owner, {{ tally(shown) }}
