// Keeps a sign-in code's encrypted token for $seconds. It is a receipt, so it is swept with them.
// Takes $id, a hash of the code, and $encrypted.
MERGE (r:Receipt {workspace: $workspace, id: $id})
SET r.request = 'sign-in', r.results = $encrypted,
  r.expires_at = datetime() + duration({seconds: $seconds})
