// The counts for stalls/gated.
{{ gated_items(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
