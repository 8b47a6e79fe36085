// Whether anything in the $queues can be claimed now, and when the clock will next change that: a
// claim or a lease lapses, or a deferral ends. Takes $workspace. Gives now, has_work and changes_at.
WITH datetime.realtime('Z') AS now
CALL (now) {
  UNWIND $queues AS queue
  MATCH (i:Item) USING INDEX SEEK i:Item(workspace, queue, rank, number)
  WHERE i.workspace = $workspace AND i.queue = queue AND i.rank >= 0 AND i.number > 0 AND i.trusted
  RETURN min(i.available_from) AS earliest,
    min(CASE WHEN i.available_from > now THEN i.available_from END) AS available_at
}
CALL () { // With `now` as its bound, Neo4j would read every lease that there has been.
  MATCH (l:Lease) USING INDEX SEEK l:Lease(workspace, until)
  WHERE l.workspace = $workspace AND l.until > datetime.statement('Z')
  WITH collect(l) AS live // Sorting by `until` here, or taking its least, can lose the bound.
  UNWIND live AS lease
  RETURN min(lease.until) AS lapses_at
}
RETURN toString(now) AS now, coalesce(earliest <= now, false) AS has_work,
  toString(CASE WHEN lapses_at < available_at THEN lapses_at ELSE coalesce(available_at, lapses_at) END)
    AS changes_at
