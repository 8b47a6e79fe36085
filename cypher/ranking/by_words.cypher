// The best $limit shown hits by BM25. Takes $query, $terms, $filter, $by_item, $except, and for
// `is_embedded` a $model and $realm.
{{ search_hits(hit) }}
WITH hit, score, i WHERE {{ is_wanted(hit) }}
WITH hit, score, i LIMIT $limit
RETURN {{ candidate(hit) }}, {{ held_terms(hit) }} AS held,
  CASE WHEN $model IS NULL THEN false ELSE EXISTS { {{ embedding(hit) }} } END AS is_embedded
