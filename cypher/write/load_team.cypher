// The facts of the fleet, of acknowledgements and of protected state.
CALL () {
  CALL () {
    UNWIND $agent AS id
    MATCH (g:Agent {workspace: $workspace, id: id}) USING INDEX SEEK g:Agent(workspace, id)
    RETURN g
    UNION
    UNWIND $channel AS id
    MATCH (g:Agent {workspace: $workspace, channel_id: id})
    USING INDEX SEEK g:Agent(workspace, channel_id)
    RETURN g
    UNION
    UNWIND $fleet AS role
    MATCH (g:Agent {workspace: $workspace, agent_role: role})
    USING INDEX SEEK g:Agent(workspace, agent_role)
    WHERE EXISTS { (g)-[:IS]->(a) WHERE a.revoked_at IS NULL }
    RETURN g
  }
  MATCH (g)-[:IS]->(a)
  RETURN collect({{ agent(g) }}) AS agents, collect({{ actor(a) }}) AS actors
}
RETURN agents, actors,
  COLLECT {
    UNWIND $orchestration AS id
    MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
    MATCH (i)<-[:OF]-(x:Orchestration)
    RETURN {{ orchestration(x) }}
  } AS orchestrations,
  COLLECT {
    UNWIND $task_state AS id
    MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
    MATCH (i)<-[:OF]-(x:TaskState)
    RETURN {{ task_state(x) }}
  } AS task_states,
  COLLECT {
    UNWIND $mail AS seq
    MATCH (sent:Event {workspace: $workspace, seq: seq}) USING INDEX SEEK sent:Event(workspace, seq)
    MATCH (sent)<-[:ACKNOWLEDGES*0..1]-(e)
    RETURN DISTINCT {{ event(e) }}
  } AS events
