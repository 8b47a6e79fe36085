// Finds the workspace `w` and the actor `a`, and binds all that the caller's access depends on.
MATCH (w:Workspace {name: $workspace})
OPTIONAL MATCH (a:Actor {workspace: $workspace, id: $caller_id})
WITH w, a, [
  w.seq > 0, coalesce(w.config_fingerprint, ''), coalesce(a.access, ''), coalesce(a.scope_id, ''),
  coalesce(size(a.outer_scope_ids), 0), coalesce(toString(a.expires_at), ''), a.revoked_at IS NULL,
  coalesce(a.max_concurrent_tasks, 0), coalesce(w.withdrawals, ''),
  coalesce(w.last_large_id, ''), w.large_change IS NULL
] AS this
