// The counts for stalls/gated.
{{ gated(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ tally(shown) }}
