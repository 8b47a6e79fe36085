// Deletes some of a closed workspace's core records. Takes $workspace. Gives a row if it found any.
CALL () {
  MATCH (x:Event {workspace: $workspace}) USING INDEX SEEK x:Event(workspace, seq)
  WHERE x.seq >= 0 RETURN x
  UNION ALL
  MATCH (x:Note {workspace: $workspace}) USING INDEX SEEK x:Note(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Item {workspace: $workspace}) USING INDEX SEEK x:Item(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:DeletedItem {workspace: $workspace}) USING INDEX SEEK x:DeletedItem(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Finish {workspace: $workspace}) USING INDEX SEEK x:Finish(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Actor {workspace: $workspace}) USING INDEX SEEK x:Actor(workspace, id)
  WHERE x.id >= '' RETURN x
  UNION ALL
  MATCH (x:Receipt {workspace: $workspace}) USING INDEX SEEK x:Receipt(workspace, id)
  WHERE x.id >= '' RETURN x
}
WITH x LIMIT 2000
OPTIONAL MATCH (x)-[:ENTRY]->(entry)
DETACH DELETE x, entry
WITH count(*) AS deleted WHERE deleted > 0
RETURN deleted
