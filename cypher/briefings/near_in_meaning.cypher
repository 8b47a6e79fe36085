// The $limit memories nearest to $vector, whose cosine is at least $least. They are too few to fill
// the index's answer, so each is compared. Takes $model, $realm, $approval, and the $line of ids of
// an item and its ancestors. Gives record.
WITH $line AS line
{{ memories(m) }}
WITH m WHERE {{ memory_in_force(m) }} AND {{ memory_fits(m) }} AND {{ memory_applies(m) }}
  AND {{ memory_shown(m) }}
{{ embedding(m) }}
WITH m, {{ cosine(e) }} AS cosine WHERE cosine >= $least
WITH m ORDER BY cosine DESC, m.seq LIMIT $limit
RETURN {{ note(m) }} AS record
