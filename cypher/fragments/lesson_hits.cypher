// Runs this search, which has a `query` and the terms that are `enough_alone`. Gives the $terms
// `held` by each of its best $sample hits, and the first $limit that hold `enough`, each with those.
CALL db.index.fulltext.queryNodes('search', this.query) YIELD node AS hit, score
{{ findable(hit) }}
// Where memories need approval so do notes, or an agent could write its lesson as a note.
WHERE shown AND CASE WHEN i IS NULL THEN hit.under IS NULL OR hit.under IN line
  ELSE i.id <> $id AND ($approval = 'false' OR coalesce(hit.decision, '') = 'APPROVE') END
WITH hit, score LIMIT $sample
WITH hit, {{ held_terms(hit) }} AS held ORDER BY score DESC, hit.seq
RETURN collect(held) AS held, collect(
  CASE WHEN size(held) > 1 OR held[0] IN this.enough_alone THEN [hit, held] END
)[..$limit] AS enough
