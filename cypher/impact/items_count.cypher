// The counts for impact/items.
{{ doubted_items(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
