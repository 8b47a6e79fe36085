// The events after $since that hold an attempt's briefing, if it is of $item_id or contains any of
// $parts. Takes $workspace. Gives events.
MATCH (a:Attempt) USING INDEX SEEK a:Attempt(workspace, seq)
WHERE a.workspace = $workspace AND a.seq > 0 AND a.briefing_seq > $since
WITH DISTINCT a.item_id AS item_id
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
WHERE e.workspace = $workspace AND e.item_id = item_id AND e.seq > $since
  AND e.kind = 'attempt.updated' AND e.facts CONTAINS '"hasBriefing":true'
  AND (item_id = $item_id OR any(part IN $parts WHERE e.text CONTAINS part))
RETURN collect({{ event(e) }}) AS events
