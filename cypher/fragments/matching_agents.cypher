// Binds the agents registered after the event `since` that still have access and pass $filter.
// With $available, only those that are at work and hold fewer tasks than they may.
MATCH (this:Agent) USING INDEX SEEK this:Agent(workspace, seq)
WHERE this.workspace = $workspace AND this.seq > since
MATCH (this)-[:IS]->(actor)
WHERE {{ shown(this) }} AND actor.revoked_at IS NULL
  AND coalesce(actor.expires_at > datetime($now), true)
  AND ($filter.role IS NULL OR this.agent_role = $filter.role)
  AND ($filter.worker_mode IS NULL OR this.worker_mode = $filter.worker_mode)
  AND ($filter.steward_focus IS NULL OR this.steward_focus = $filter.steward_focus)
  AND ($filter.session_status IS NULL OR {{ session_status(this) }} = $filter.session_status)
  AND ($filter.reports_to IS NULL OR this.manager_id = $filter.reports_to)
  AND ($filter.has_session IS NULL OR (this.session_id IS NOT NULL) = $filter.has_session)
  AND (NOT $available OR (
    {{ session_status(this) }} IN ['IDLE', 'RUNNING'] AND actor.access <> 'READ'
    AND coalesce(actor.max_concurrent_tasks > COUNT {
      MATCH (task:Item {workspace: $workspace, holder_id: this.id})
      USING INDEX SEEK task:Item(workspace, holder_id)
      WHERE {{ claim_is_live(task) }} AND NOT EXISTS {
        (task)-[:CHILD_OF*]->(above) WHERE above.holder_id = this.id AND {{ claim_is_live(above) }}
      }
    }, true)))
