// Gives items their metadata's pairs and the edge from their creator. Where the item itself still
// stands for its finish in the cycle check, a Finish node takes over its ENTRY edge.
// Takes $workspace, $rows of id and pairs.
UNWIND $rows AS row
MATCH (i:Item {workspace: $workspace, id: row.id}) USING INDEX SEEK i:Item(workspace, id)
SET i.metadata_pairs = row.pairs
WITH i, row, i.created_by AS creator_id
CALL (i, row) {
  MATCH (i)-[old:ENTRY]->(entry)
  CREATE (:Finish {workspace: $workspace, id: row.id})-[:ENTRY]->(entry)
  DELETE old
}
MATCH (a:Actor {workspace: $workspace, id: creator_id}) USING INDEX SEEK a:Actor(workspace, id)
MERGE (a)-[:CREATED]->(i)
