// Binds the leases held at the time $at, on $resource if that is given.
MATCH (this:Lease) USING INDEX SEEK this:Lease(workspace, until)
WHERE this.workspace = $workspace AND this.until > $at AND this.acquired_at <= $at
  AND ($resource IS NULL OR this.resource = $resource) AND {{ item_id_within(this) }}
