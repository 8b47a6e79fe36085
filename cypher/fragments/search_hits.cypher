// Binds the items and current notes that match $query, best first, each with its item `i`.
// The index is given no limit, since it would cut before the filters have been applied.
CALL db.index.fulltext.queryNodes('search', $query) YIELD node AS this, score
WHERE this.workspace = $workspace AND {{ valid(this) }}
  AND CASE WHEN this.superseded_by_id IS NULL THEN true ELSE {{ still_in_force(this) }} END
WITH this, score, CASE WHEN this:Note THEN head([(this)-[:ON]->(of) | of]) ELSE this END AS i
WHERE i IS NOT NULL AND {{ matches(i) }}
WITH this, score, i,
  CASE WHEN this:Note THEN {{ note_shown(this) }} ELSE {{ shown(i) }} END AS shown
