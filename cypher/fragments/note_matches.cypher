// Whether a note lies between the places $low and $high, and passes $actor_id and $key.
this.workspace = $workspace AND $low[0] <= this.created_at <= $high[0] AND this.seq > 0
  AND $low < [this.created_at, this.seq] < $high
  AND coalesce(this.actor_id = $actor_id, $actor_id IS NULL) AND coalesce(this.key = $key, $key IS NULL)
  AND {{ is_current(this) }}
