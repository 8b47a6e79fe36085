// Deletes some of what a closed workspace holds. Takes $workspace. Gives a row if it found any.
CALL () {
  MATCH (x:Event {workspace: $workspace}) USING INDEX SEEK x:Event(workspace, seq)
  WHERE x.seq >= 0 RETURN x
  UNION ALL
  MATCH (x:Note {workspace: $workspace}) USING INDEX SEEK x:Note(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Claim {workspace: $workspace}) USING INDEX SEEK x:Claim(workspace, seq)
  WHERE x.seq >= 0 RETURN x
  UNION ALL
  MATCH (x:Lease {workspace: $workspace}) USING INDEX SEEK x:Lease(workspace, seq)
  WHERE x.seq >= 0 RETURN x
  UNION ALL
  MATCH (x:Gate {workspace: $workspace}) USING INDEX SEEK x:Gate(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Plan {workspace: $workspace}) USING INDEX SEEK x:Plan(workspace, slug)
  WHERE x.slug >= '' RETURN x
  UNION ALL
  MATCH (x:Item {workspace: $workspace}) USING INDEX SEEK x:Item(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Agent {workspace: $workspace}) USING INDEX SEEK x:Agent(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Actor {workspace: $workspace}) USING INDEX SEEK x:Actor(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Receipt {workspace: $workspace}) USING INDEX SEEK x:Receipt(workspace, id)
  WHERE x.id >= '' RETURN x
}
WITH x LIMIT 2000
OPTIONAL MATCH (x)-[:ENTRY|OF]-(part)
DETACH DELETE x, part
WITH count(*) AS deleted WHERE deleted > 0
RETURN deleted
