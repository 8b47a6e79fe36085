// Runs this search for the item $id, whose own and ancestors' ids are in `line`. Gives:
//   held, the $terms that each of the best $sample hits holds;
//   enough, the first $limit hits that hold two terms, or one that is `enough_alone` for this search.
//     Each is a pair of the hit and its terms.
CALL db.index.fulltext.queryNodes('search', this.query) YIELD node AS hit, score
{{ findable(hit) }}
// Where memories need approval so do notes, or an agent could write its lesson as a note.
WHERE shown AND CASE WHEN i IS NULL THEN {{ memory_applies(hit) }}
  ELSE i.id <> $id AND {{ memory_approved(hit) }} END
WITH hit, score LIMIT $sample
WITH hit, {{ held_terms(hit) }} AS held ORDER BY score DESC, hit.seq
RETURN collect(held) AS held, collect(
  CASE WHEN size(held) > 1 OR held[0] IN this.enough_alone THEN [hit, held] END
)[..$limit] AS enough
