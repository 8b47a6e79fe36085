// Whether an item in the right queue can be claimed now by a caller of $party. $self_review pairs
// each schema with whether it lets one review one's own work: found by type, tag, then default.
(this.available_from <= $now
 AND (this.queue = 'WORK' OR $party IS NULL OR NOT $party IN this.workers
      OR reduce(allows = null, name IN [this.type] + this.tags + ['default'] |
           coalesce(allows, head([pair IN $self_review WHERE pair[0] = name | pair[1]]))))
 AND {{ matches(this) }})
