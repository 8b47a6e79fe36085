// Whether a superseded note is still in force at $valid_at, by default now, because the notes that
// replace it have yet to begin. With $then, the notes written after that event are left out.
(EXISTS {
  MATCH (this)<-[:REPLACES]-(successor)
  WHERE {{ note_is_trusted(successor) }} AND successor.valid_from > coalesce($valid_at, datetime($now))
} AND NOT EXISTS {
  MATCH (this)<-[:REPLACES*]-(later)
  WHERE {{ note_is_trusted(later) }} AND later.seq <= coalesce($then, later.seq)
    AND coalesce(later.valid_from <= coalesce($valid_at, datetime($now)), true)
})
