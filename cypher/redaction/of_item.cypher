// The events of an item that have text. Takes $workspace, $item_id. Gives events.
MATCH (e:Event {workspace: $workspace, item_id: $item_id})
USING INDEX SEEK e:Event(workspace, item_id, seq)
WHERE e.seq > 0 AND e.text IS NOT NULL
RETURN collect({{ event(e) }}) AS events
