// The counts for mail/messages.
UNWIND $owners AS owner
WITH owner, 0 AS since
{{ posted(e) }}
WITH owner, {{ shown(e) }} AS shown
RETURN owner, {{ tally(shown) }}
