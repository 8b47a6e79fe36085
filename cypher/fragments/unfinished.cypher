// An item as an `Unfinished`. A list, since a map's keys would be sent with each item.
[this.number, this.id, this.role, this.parent_id, coalesce(this.waiting_for, []), this.trusted,
 {{ shown(this) }} AND {{ within(this) }},
 coalesce(this.queue = 'WORK' AND this.available_from <= datetime($now), false),
 CASE WHEN $with_stops THEN  // Looking for a property that is absent reads all of a node's.
   coalesce(this.role = 'BLOCKED' OR this.closed_gates IS NOT NULL
            OR this.not_before > datetime($now), false)
 END]
