// The counts for stalls/blocked.
WITH 0 AS since
{{ held_back(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ tally(shown) }}
