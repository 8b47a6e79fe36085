// The facts of gates, leases and plans, which many workspaces never use.
RETURN
  COLLECT {
    UNWIND $gate AS id
    MATCH (g:Gate {workspace: $workspace, id: id}) USING INDEX SEEK g:Gate(workspace, id)
    RETURN {{ gate(g) }}
  } + COLLECT {
    UNWIND $gates_on AS id
    MATCH (i:Item {workspace: $workspace, id: id}) USING INDEX SEEK i:Item(workspace, id)
    MATCH (i)<-[:GUARDS]-(g)
    WITH g ORDER BY g.seq
    RETURN {{ gate(g) }}
  } AS gates,
  COLLECT {
    UNWIND $leases AS resource
    MATCH (l:Lease {workspace: $workspace, open_resource: resource})
    USING INDEX SEEK l:Lease(workspace, open_resource)
    RETURN {{ lease(l) }}
  } AS leases,
  COLLECT {
    UNWIND $plan AS slug
    MATCH (n:Plan {workspace: $workspace, slug: slug}) USING INDEX SEEK n:Plan(workspace, slug)
    RETURN {{ plan(n) }}
  } AS plans
