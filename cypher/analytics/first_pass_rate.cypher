// How often each actor's first commit for an item landed, and was not returned, with its delegates'.
// A commit that is still open, or that a plain move made void, was never judged and is left out.
UNWIND ['LANDED', 'RETURNED'] AS state
MATCH (s:Submission {workspace: $workspace, state: state})-[:FOR]->(i:Item)
WHERE s.trusted AND i.trusted
MATCH (judged:Event {workspace: $workspace, seq: coalesce(s.landed_seq, s.returned_seq)})
WHERE judged.trusted
WITH s ORDER BY s.seq
WITH s.party AS party, s.item_id AS item, head(collect(s.state)) AS first
MATCH (a:Actor {workspace: $workspace, id: party})
WITH a, count(*) AS items, count(CASE WHEN first = 'LANDED' THEN 1 END) AS landed
RETURN a.name AS actor, round(100.0 * landed / items, 1) AS percent, landed AS landed_first_time,
  items
ORDER BY percent DESC, actor
