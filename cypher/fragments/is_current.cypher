// Whether a note is current: now, or at the event $then. With $superseded, every note will do.
($superseded OR ({{ valid(this) }} AND this.seq <= coalesce($then, this.seq) AND CASE
  WHEN coalesce(this.id IN $superseded_then, this.superseded_by_id IS NOT NULL)
  THEN {{ still_in_force(this) }} ELSE true END))
