// Of items and notes with a `score`, keeps the current ones that are in scope and pass $filter.
// Binds the item `i` of each, and whether it is `shown`. A memory has no item, and is kept only if
// $approval is given: see `memory_fits`.
WITH this, score WHERE this.workspace = $workspace AND {{ valid(this) }}
  AND CASE WHEN this.superseded_by_id IS NULL THEN true ELSE {{ still_in_force(this) }} END
WITH this, score, CASE WHEN this:Note THEN head([(this)-[:ON]->(of) | of]) ELSE this END AS i
WHERE CASE WHEN i IS NOT NULL THEN {{ matches(i) }}
  WHEN this:Memory AND $approval IS NOT NULL THEN {{ memory_fits(this) }} ELSE false END
WITH this, score, i,
  CASE WHEN i IS NULL THEN {{ memory_shown(this) }}
    WHEN this:Note THEN {{ note_shown(this) }} ELSE {{ shown(i) }} END AS shown
