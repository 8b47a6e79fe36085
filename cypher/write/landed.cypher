// Whether a commit whose answer was lost took effect. Run under the write lock.
// Takes $workspace, and the $seq and $hash of the batch's last event. Gives a row if it did.
MATCH (e:Event {workspace: $workspace, seq: $seq}) WHERE e.hash = $hash
RETURN e.seq AS seq
