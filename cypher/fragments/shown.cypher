// The trust filter. Every read of an item, a dependency or an event goes through it. While a
// withdrawal is under way, $doubted has its actors, and what it has yet to reach is hidden too.
($trust = 'ANY' OR (this.trusted AND ($doubted IS NULL OR NOT coalesce(
  (this.actor_id IN $doubted AND this.seq >= $doubted_since)
  OR (this.endorsed_by IN $doubted AND this.endorsed_seq >= $doubted_since), false))))
