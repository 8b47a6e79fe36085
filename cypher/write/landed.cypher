// Whether a commit whose answer was lost took effect. Run under the write lock. Takes $workspace,
// the $seq and $hash of the batch's last event, and the $large_id of a large change that it left
// under way. Gives a row if it did.
MATCH (w:Workspace {name: $workspace}) WHERE $large_id IS NULL OR w.last_large_id = $large_id
MATCH (e:Event {workspace: $workspace, seq: $seq}) WHERE e.hash = $hash
RETURN e.seq AS seq
