// What commands on the fleet load: the agents of a role, and mail with its acknowledgements.
CALL () {
  UNWIND $fleet AS role
  MATCH (g:Agent {workspace: $workspace, agent_role: role})
  USING INDEX SEEK g:Agent(workspace, agent_role)
  MATCH (g)-[:IS]->(a) WHERE a.revoked_at IS NULL
  RETURN collect({{ agent(g) }}) AS agent, collect({{ actor(a) }}) AS actors
}
RETURN agent, actors,
  COLLECT {
    UNWIND $mail AS seq
    MATCH (sent:Event {workspace: $workspace, seq: seq}) USING INDEX SEEK sent:Event(workspace, seq)
    MATCH (sent)<-[:ACKNOWLEDGES*0..1]-(e)
    RETURN DISTINCT {{ event(e) }}
  } AS events
