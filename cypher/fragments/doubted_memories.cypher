// Binds the memories that the events of $actor_ids wrote, from $since on.
{{ memories(this) }} AND this.seq >= $since AND this.actor_id IN $actor_ids
  AND {{ memory_within(this) }}
