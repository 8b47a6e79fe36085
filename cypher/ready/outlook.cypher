// Whether anything in the $queues can be claimed now, and when the clock may next change that: a
// claim or a lease lapses, or a deferral ends. Takes $workspace. Gives now, has_work and changes_at.
// The seeks are bounded by datetime.statement(), since with `now` Neo4j would read every lease that
// there has been. An ORDER BY or a min() next to the MATCH can lose the bound too.
WITH datetime.realtime('Z') AS now
CALL (now) {
  UNWIND COLLECT {
    MATCH (l:Lease) USING INDEX SEEK l:Lease(workspace, until)
    WHERE l.workspace = $workspace AND l.until > datetime.statement('Z')
    RETURN l.until
  } + COLLECT {
    MATCH (i:Item) USING INDEX SEEK i:Item(workspace, not_before)
    WHERE i.workspace = $workspace AND i.not_before > datetime.statement('Z')
    RETURN i.not_before
  } + COLLECT {
    MATCH (i:Item) USING INDEX SEEK i:Item(workspace, holder_id)
    WHERE i.workspace = $workspace AND i.holder_id > '' AND i.claim_expires_at > now
    RETURN i.claim_expires_at
  } AS time
  RETURN min(time) AS changes_at
}
RETURN toString(now) AS now, toString(changes_at) AS changes_at, EXISTS {
  UNWIND $queues AS queue
  MATCH (i:Item) USING INDEX SEEK i:Item(workspace, queue, rank, number)
  WHERE i.workspace = $workspace AND i.queue = queue AND i.rank >= 0 AND i.number > 0
    AND i.trusted AND i.available_from <= now
  RETURN i
} AS has_work
