// Binds the newest event up to which the whole log shows. A reader can see part of a commit, and a
// cursor must not pass over an event that is yet to appear.
MATCH (w:Workspace {name: $workspace})
WITH w.seq AS head, w.settled AS settled
WITH CASE WHEN head - settled = COUNT {
  MATCH (recent:Event {workspace: $workspace}) USING INDEX SEEK recent:Event(workspace, seq)
  WHERE settled < recent.seq <= head
} THEN head ELSE settled END AS this
