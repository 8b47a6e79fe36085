// Items that were returned from review or reopened, and how often.
MATCH (move:Event {workspace: $workspace})-[:ABOUT]->(i:Item)
WHERE move.seq > 0 AND move.trusted AND i.trusted AND move.trigger IN ['RETURN', 'REOPEN']
RETURN i.id AS item, count(*) AS times, i.title AS title
ORDER BY times DESC, item
