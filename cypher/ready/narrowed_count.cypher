// The counts for a narrowed ready/page. Takes what that does, with a $limit beyond any count.
WITH datetime($now) AS now
{{ narrowed_ready_items(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
