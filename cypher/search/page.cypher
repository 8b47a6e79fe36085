// A page of hits. Scores shift with every write, so $after lists the hits that have been given,
// each by the event that made it.
// Takes $query, $filter, $after, $limit.
{{ search_hits(hit) }}
WITH hit, score, i, shown, CASE WHEN hit:Note THEN hit.seq ELSE i.number END AS cursor
WHERE shown AND NOT cursor IN $after
WITH hit, score, i, cursor LIMIT $limit
RETURN {
  item_id: i.id, score: score, note: CASE WHEN hit:Note THEN {{ note(hit) }} END,
  texts: CASE WHEN $no_text OR hit:Note THEN [] ELSE [
    text IN [i.title, i.summary, i.description] + coalesce(i.links, [])
    | CASE WHEN size(text) > $longest THEN size(text) ELSE text END
  ] END
} AS record, {{ item(i) }} AS item, {{ extras(i) }} AS extras, cursor
