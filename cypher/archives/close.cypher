// Closes a workspace for a restore, if it is still empty or is already closed.
// Run under the write lock. Takes $workspace, $token, $closed. Gives a row if it did.
MATCH (w:Workspace {name: $workspace})
WHERE w.seq = $closed OR w.large_change IS NULL AND NOT EXISTS {
  MATCH (e:Event {workspace: $workspace}) USING INDEX SEEK e:Event(workspace, seq)
  WHERE e.seq > 1 AND NOT (e.kind = 'actor.enrolled' AND e.facts CONTAINS '"access":"OWN"')
}
SET w.seq = $closed, w.restore = $token, w.is_exporting = null
WITH w
CALL () { // They would miss what the restore writes.
  MATCH (x:Export {workspace: $workspace}) USING INDEX SEEK x:Export(workspace)
  DELETE x
}
RETURN w.name AS name
