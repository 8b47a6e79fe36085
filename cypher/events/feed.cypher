// The next part of the log for a subscriber: at most $limit events are looked at, however few
// match. Takes $after, $kinds, $item_id, $channel_id. Gives last, and events up to it.
// Its reader applies the caller's scope, since that goes by where each item was at the time.
{{ log_end(whole) }}
WITH CASE WHEN whole < $after + $limit THEN whole ELSE $after + $limit END AS last
RETURN last, COLLECT {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, seq)
  WHERE e.workspace = $workspace AND $after < e.seq <= last AND {{ shown(e) }}
    AND ($kinds IS NULL OR e.kind IN $kinds)
    AND ($item_id IS NULL OR e.item_id = $item_id)
    AND ($channel_id IS NULL OR e.channel_id = $channel_id)
  WITH e ORDER BY e.workspace, e.seq
  RETURN {{ event(e) }}
} AS events
