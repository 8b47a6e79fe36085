// Takes items from their parents, and puts those that name one under it.
// Takes $workspace, $rows of id and parent_id.
UNWIND $rows AS row
MATCH (i:Item {workspace: $workspace, id: row.id}) USING INDEX SEEK i:Item(workspace, id)
MATCH (finish:Finish {workspace: $workspace, id: row.id})-[:ENTRY]->(entry)
USING INDEX SEEK finish:Finish(workspace, id)
CALL (i, finish, entry) {
  MATCH (i)-[link:CHILD_OF]->()
  MATCH (entry)-[starts:AFTER {child: i.id}]->()
  MATCH (finish)<-[finishes:AFTER {child: i.id}]-()
  DELETE link, starts, finishes
}
WITH i, finish, entry, row
MATCH (parent:Item {workspace: $workspace, id: row.parent_id})
USING INDEX SEEK parent:Item(workspace, id)
MATCH (parent_finish:Finish {workspace: $workspace, id: row.parent_id})-[:ENTRY]->(parent_entry)
USING INDEX SEEK parent_finish:Finish(workspace, id)
CREATE (i)-[:CHILD_OF]->(parent),
       (entry)-[:AFTER {child: i.id}]->(parent_entry),
       (parent_finish)-[:AFTER {child: i.id}]->(finish)
