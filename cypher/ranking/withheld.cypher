// How many items match $query only by text that the trust level hides. Takes $filter.
{{ search_hits(hit) }}
WITH i, max(shown) AS shown
WHERE NOT shown
RETURN count(*) AS withheld
