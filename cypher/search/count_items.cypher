// The counts for search/page, of items rather than hits. An item is shown if any of its hits is.
{{ search_hits(hit) }}
WITH i, max(shown) AS shown
RETURN {{ counts(shown) }}
