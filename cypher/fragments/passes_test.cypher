// Whether an item passes one `test` of a filter. Nothing lies below an item outside the scope.
((test.ids IS NULL OR this.id IN test.ids)
 AND (test.roles IS NULL OR this.role IN test.roles)
 AND (test.outcomes IS NULL OR this.outcome IN test.outcomes)
 AND {{ has_type_and_tag(this) }}
 AND (test.links IS NULL OR any(link IN this.links WHERE link IN test.links))
 AND (test.priorities IS NULL OR this.priority IN test.priorities)
 AND (test.complexity_max IS NULL OR this.complexity <= test.complexity_max)
 AND (test.merge_statuses IS NULL OR this.merge_status IN test.merge_statuses)
 AND (test.parent_id IS NULL OR {{ parent_id(this) }} = test.parent_id)
 AND (test.top_level IS NULL OR ({{ parent_id(this) }} IS NULL) = test.top_level)
 AND (test.created_by IS NULL OR this.created_by = test.created_by)
 AND (test.created_since IS NULL OR this.created_at >= test.created_since)
 AND (test.created_before IS NULL OR this.created_at < test.created_before)
 AND (test.updated_since IS NULL OR this.updated_at >= test.updated_since)
 AND (test.finished_since IS NULL OR this.finished_at >= test.finished_since)
 AND (test.finished_before IS NULL OR this.finished_at < test.finished_before)
 AND (test.metadata_pair IS NULL OR test.metadata_pair IN this.metadata_pairs)
 AND (test.metadata_beginnings IS NULL OR any(pair IN this.metadata_pairs
      WHERE any(beginning IN test.metadata_beginnings WHERE pair STARTS WITH beginning)))
 AND (test.claimed_by IS NULL OR (this.holder_id = test.claimed_by AND {{ claim_is_live(this) }}))
 AND (test.worked_by IS NULL OR test.worked_by IN {{ workers(this) }})
 AND (test.under IS NULL
      OR EXISTS { (this)-[:CHILD_OF*]->(above) WHERE above.id = test.under AND {{ within(above) }} }))
