// An agent's status at $now: as last said, unless it follows its MCP sessions. Each of those keeps
// a delegate alive. It must agree with `is_at_work` in rules/fleet/agents.py.
CASE
  WHEN this.session_status <> 'IDLE' OR coalesce(this.session_id, '') <> 'workseal-mcp'
    THEN this.session_status
  WHEN EXISTS {
    MATCH (session:Actor {workspace: $workspace, sponsor_id: this.id})
    WHERE {{ is_live_delegate(session) }}
    UNWIND [session.id, this.id] AS holder
    MATCH (task:Item {workspace: $workspace, holder_id: holder})
    USING INDEX SEEK task:Item(workspace, holder_id)
    WHERE {{ claim_is_live(task) }} AND (holder = session.id OR task.role <> 'QUEUE')
  } THEN 'RUNNING'
  WHEN EXISTS {
    MATCH (session:Actor {workspace: $workspace, sponsor_id: this.id})
    WHERE {{ is_live_delegate(session) }}
  } THEN 'IDLE'
  ELSE 'TERMINATED'
END
