// Takes the write lock, and goes on only if the workspace is still as the batch $found it. If that
// test ever read stale values, the unique key on an event's number would still fail the commit.
// It also stops if any receipt in $unseen exists: the batch assumed, without looking, that none does.
MATCH (this:Workspace {name: $workspace})
SET this.lock = true
WITH this WHERE this.seq = $found.seq AND coalesce(this.stamp, '') = $found.stamp
CALL () {
  UNWIND $unseen AS id
  MATCH (r:Receipt {workspace: $workspace, id: id}) USING INDEX SEEK r:Receipt(workspace, id)
  RETURN count(r) AS seen
}
WITH this WHERE seen = 0
