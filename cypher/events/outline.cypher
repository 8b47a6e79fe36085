// Enough of each event after $after to tell whom it concerns, up to $high or as far as the log shows
// whole. None of it is given to a caller, so no filter applies. Takes $workspace. Gives last, events.
{{ log_end(whole) }}
WITH CASE WHEN whole < $high THEN whole ELSE $high END AS last
RETURN last, COLLECT {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
  WHERE e.workspace = $workspace AND $after < e.seq <= last
  RETURN [e.seq, e.kind, e.item_id, e.channel_id]
} AS events
