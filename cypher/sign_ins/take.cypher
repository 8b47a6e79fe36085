// Spends the sign-in code whose hash is $id. Gives its encrypted token, if it still had one.
// The first SET takes the node's lock, so of two callers only one reads the token.
MATCH (r:Receipt {workspace: $workspace, id: $id})
USING INDEX SEEK r:Receipt(workspace, id)
WHERE r.expires_at > datetime()
SET r.request = 'spent sign-in'
WITH r, r.results AS encrypted
WHERE encrypted <> ''
SET r.results = ''
RETURN encrypted
