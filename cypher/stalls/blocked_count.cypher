// The counts for stalls/blocked.
WITH 0 AS since
{{ blocked_items(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
