// The best $limit shown hits whose cosine is at least $least, among the $nearest embeddings of the
// whole database. The index takes no filter, so hidden ones may fill it: `is_whole` says that it
// reached beyond $least. Takes $vector, $realm, $model, $kinds, $filter, $by_item, $except.
CALL db.index.vector.queryNodes('meaning', $nearest, $vector) YIELD node, score
WITH collect(node) AS nearest, 2 * min(score) - 1 AS farthest
CALL (nearest) {
  UNWIND nearest AS e
  WITH e WHERE e.realm = $realm
  {{ best_by_meaning(hit) }}
  WITH {{ candidate(hit) }}
  RETURN collect({kind: kind, id: id, score: score, group: group}) AS hits
}
RETURN hits, coalesce(farthest < $least, false) AS is_whole
