// The counts for impact/attempts.
{{ doubted_attempts(a) }}
WITH {{ shown(a) }} AS shown
RETURN {{ counts(shown) }}
