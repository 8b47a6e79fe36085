// The counts for search/page.
{{ hits(hit) }}
RETURN {{ tally(shown) }}
