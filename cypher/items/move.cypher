// Takes items from their parents, and puts those that name one under it.
// Takes $workspace, $rows of id and parent_id.
UNWIND $rows AS row
MATCH (i:Item {workspace: $workspace, id: row.id})-[:ENTRY]->(entry)
CALL (i, entry) {
  MATCH (i)-[link:CHILD_OF]->()
  MATCH (entry)-[starts:AFTER {child: i.id}]->()
  MATCH (i)<-[finishes:AFTER {child: i.id}]-()
  DELETE link, starts, finishes
}
WITH i, entry, row
MATCH (parent:Item {workspace: $workspace, id: row.parent_id})-[:ENTRY]->(parent_entry)
CREATE (i)-[:CHILD_OF]->(parent),
       (entry)-[:AFTER {child: i.id}]->(parent_entry),
       (parent)-[:AFTER {child: i.id}]->(i)
