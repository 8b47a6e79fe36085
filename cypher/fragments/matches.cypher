// Whether an item is in scope and passes $filter. Nothing lies below an item outside the scope.
{{ within(this) }} AND ($filter IS NULL OR (
  ($filter.ids IS NULL OR this.id IN $filter.ids)
  AND ($filter.roles IS NULL OR this.role IN $filter.roles)
  AND ($filter.types IS NULL OR toLower(this.type) IN [name IN $filter.types | toLower(name)])
  AND ($filter.tags IS NULL OR any(tag IN this.tags WHERE tag IN $filter.tags))
  AND ($filter.priorities IS NULL OR this.priority IN $filter.priorities)
  AND ($filter.complexity_max IS NULL OR this.complexity <= $filter.complexity_max)
  AND ($filter.merge_statuses IS NULL OR this.merge_status IN $filter.merge_statuses)
  AND ($filter.parent_id IS NULL
       OR (this.parent_id = $filter.parent_id AND this.id <> coalesce($scope, '')))
  AND ($filter.updated_since IS NULL OR this.updated_at >= $filter.updated_since)
  AND ($filter.claimed_by IS NULL OR (this.holder_id = $filter.claimed_by AND {{ claim_is_live(this) }}))
  AND ($filter.under IS NULL
       OR EXISTS { (this)-[:CHILD_OF*]->(above) WHERE above.id = $filter.under AND {{ within(above) }} })
))
