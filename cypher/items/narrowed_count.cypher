// The counts for items/narrowed.
{{ narrowed_items(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
