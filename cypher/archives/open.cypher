// Ends a restore, and so opens the workspace. A leaked key and its delegates are shut out first;
// their writes are withdrawn once the workspace is open. Takes $workspace, $stored, $operators.
CALL () {
  MATCH (a:Actor) USING INDEX SEEK a:Actor(workspace, seq)
  WHERE a.workspace = $workspace AND a.seq > 0 AND a.revoked_at IS NULL
  UNWIND [id IN [a.id] + a.lineage WHERE NOT id IN $operators] AS id
  MATCH (k:LeakedKey {id: id}) USING INDEX SEEK k:LeakedKey(id)
  SET a.revoked_at = datetime()
}
MATCH (w:Workspace {name: $workspace})
SET w += $stored, w.restore = null, w.settled = $stored.seq
