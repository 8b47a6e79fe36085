// Takes the write lock, and goes on only if the workspace is still as the batch $found it. Were that
// test ever read stale, the key on an event's number would fail the commit.
// $unseen has the ids of the receipts that the batch took to be absent, without looking.
MATCH (this:Workspace {name: $workspace})
SET this.lock = true
WITH this WHERE this.seq = $found.seq AND coalesce(this.stamp, '') = $found.stamp
CALL () {
  UNWIND $unseen AS id
  MATCH (r:Receipt {workspace: $workspace, id: id}) USING INDEX SEEK r:Receipt(workspace, id)
  RETURN count(r) AS seen
}
WITH this WHERE seen = 0
