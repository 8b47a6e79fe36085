// The records of the hits that were chosen, if they are still shown. Takes $hits of kind and id,
// $terms and $filter.
UNWIND $hits AS chosen
WITH chosen.kind AS kind, chosen.id AS id, 0 AS score
{{ hit_by_id(hit) }}
{{ findable(hit) }}
WHERE shown
RETURN hit.id AS id, {{ item(i) }} AS item, CASE WHEN hit:Note THEN {{ note(hit) }} END AS note,
  CASE WHEN hit:Note THEN [] ELSE [i.title, i.summary, i.description] END AS texts,
  {{ held_terms(hit) }} AS held
