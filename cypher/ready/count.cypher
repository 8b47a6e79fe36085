// The counts for ready/page.
UNWIND $queues AS queue
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, queue, rank, number)
WHERE i.workspace = $workspace AND i.queue = queue AND i.rank >= 0 AND i.number > 0
  AND i.available_from <= datetime($now) AND {{ matches(i) }}
WITH {{ shown(i) }} AS shown
RETURN {{ counts(shown) }}
