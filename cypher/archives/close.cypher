// Closes a workspace for a restore, if it is still empty or is already closed.
// Run under the write lock. Takes $workspace, $token, $closed. Gives a row if it did.
MATCH (w:Workspace {name: $workspace})
WHERE w.seq = $closed OR NOT EXISTS {
  MATCH (e:Event {workspace: $workspace}) USING INDEX SEEK e:Event(workspace, seq)
  WHERE e.seq > 1 AND NOT (e.kind = 'actor.enrolled' AND e.facts CONTAINS '"access":"OWN"')
}
SET w.seq = $closed, w.restore = $token
RETURN w.name AS name
