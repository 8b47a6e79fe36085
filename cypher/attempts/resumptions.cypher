// Who has resumed or reopened an item since the event $after, and when last. A cascade is left out.
// Takes $item_id. Gives actor_id and seq, newest first.
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
WHERE e.workspace = $workspace AND e.item_id = $item_id AND e.seq > $after
  AND e.trigger IN ['RESUME', 'REOPEN'] AND e.caused_by IS NULL AND e.trusted
RETURN e.actor_id AS actor_id, max(e.seq) AS seq ORDER BY seq DESC
