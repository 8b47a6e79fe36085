// The counts for search/page.
{{ search_hits(hit) }}
RETURN {{ counts(shown) }}
