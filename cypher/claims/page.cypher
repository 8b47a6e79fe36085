// A page of the claims that each item has had, oldest first. Takes $owners, $after, $limit.
UNWIND $owners AS owner
CALL (owner) {
  MATCH (:Item {workspace: $workspace, id: owner})<-[:ON]-(c:Claim) WHERE c.seq > $after[0]
  RETURN c ORDER BY c.seq LIMIT $limit
}
RETURN owner, {{ claim(c) }} AS record, [c.seq] AS cursor
