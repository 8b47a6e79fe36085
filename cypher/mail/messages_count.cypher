// The counts for mail/messages.
UNWIND $owners AS owner
WITH owner, 0 AS since
{{ channel_messages(e) }}
WITH owner, {{ shown(e) }} AS shown
RETURN owner, {{ counts(shown) }}
