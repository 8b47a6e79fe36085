// A page of everyone's live claims, oldest first. Takes $after, $limit.
{{ held_items(i) }}
WITH i.claim_seq AS seq WHERE seq > $after[0]
WITH seq ORDER BY seq LIMIT $limit
MATCH (c:Claim {workspace: $workspace, seq: seq}) USING INDEX SEEK c:Claim(workspace, seq)
RETURN {{ claim(c) }} AS record, [c.seq] AS cursor ORDER BY c.seq
