// The counts for attempts/recent.
{{ recent_attempts(a) }}
WITH {{ shown(a) }} AS shown
RETURN {{ counts(shown) }}
