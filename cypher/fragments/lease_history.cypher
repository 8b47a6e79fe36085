// Binds the leases after the event `since`, of $resource and $item_id where those are given.
MATCH (this:Lease) USING INDEX SEEK this:Lease(workspace, seq)
WHERE this.workspace = $workspace AND this.seq > since
  AND ($resource IS NULL OR this.resource = $resource)
  AND ($item_id IS NULL OR this.item_id = $item_id) AND {{ item_id_within(this) }}
