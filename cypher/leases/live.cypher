// The live leases of each item. Takes $keys, $now. Gives key and record, a list.
UNWIND $keys AS key
MATCH (i:Item {workspace: $workspace, id: key})
RETURN key, COLLECT {
  UNWIND i.leased AS resource
  MATCH (l:Lease {workspace: $workspace, open_resource: resource})
  USING INDEX SEEK l:Lease(workspace, open_resource)
  WHERE l.item_id = key AND l.expires_at > datetime($now)
  RETURN {{ lease(l) }}
} AS record
