// The counts for items/narrowed.
{{ narrowed(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ tally(shown) }}
