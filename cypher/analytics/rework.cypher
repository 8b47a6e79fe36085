// Items that were returned from review or reopened, and how often.
MATCH (e:Event {workspace: $workspace})
WHERE e.seq > 0 AND e.trusted AND e.kind = 'item.advanced'
  AND (e.facts CONTAINS '"trigger":"RETURN"' OR e.facts CONTAINS '"trigger":"REOPEN"')
MATCH (i:Item {workspace: $workspace, id: e.item_id}) WHERE i.trusted
RETURN i.id AS item, count(*) AS times, i.title AS title
ORDER BY times DESC, item
