// The trust filter for a memory. One for a subtree shows only where the top of that does.
({{ shown(this) }} AND ($trust <> 'APPROVED' OR coalesce(this.decision, '') = 'APPROVE')
  AND (this.under IS NULL OR EXISTS {
    MATCH (root:Item {workspace: $workspace, id: this.under}) USING INDEX SEEK root:Item(workspace, id)
    WHERE {{ shown(root) }}
  }))
