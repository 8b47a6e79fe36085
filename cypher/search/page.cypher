// A page of hits. Scores shift with every write, so the cursor is an offset.
// Takes $query, $filter, $after, $limit.
{{ hits(hit) }}
WHERE shown
WITH hit, score, i SKIP $after[0] LIMIT $limit
RETURN {
  item_id: i.id, score: score, note: CASE WHEN hit:Note THEN {{ note(hit) }} END,
  texts: CASE WHEN hit:Note THEN [hit.body] ELSE [i.title, i.summary, i.description] END
} AS record, {{ item(i) }} AS item
