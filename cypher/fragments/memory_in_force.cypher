// Whether a memory is neither forgotten, redacted, superseded nor outside its window.
(this.forgotten_seq IS NULL AND NOT this.is_blank AND {{ valid(this) }}
  AND CASE WHEN this.superseded_by_id IS NULL THEN true ELSE {{ still_in_force(this) }} END)
