// Binds the items in scope that have a live claim at $now.
MATCH (this:Item) USING INDEX SEEK this:Item(workspace, holder_id)
WHERE this.workspace = $workspace AND this.holder_id >= ''
  AND {{ claim_is_live(this) }} AND {{ within(this) }}
