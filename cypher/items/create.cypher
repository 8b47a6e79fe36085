// Makes items, each with the two nodes that stand for its finish and its entry in the cycle check.
// No edge joins those to the item, so that an analyst never meets them. An undeleted item takes
// back the node that its events are ABOUT. Takes $workspace, $rows.
UNWIND $rows AS row
OPTIONAL MATCH (a:Actor {workspace: $workspace, id: row.plain.created_by})
USING INDEX SEEK a:Actor(workspace, id)
OPTIONAL MATCH (deleted:DeletedItem {workspace: $workspace, id: row.plain.id})
USING INDEX SEEK deleted:DeletedItem(workspace, id)
CALL (deleted) {
  WITH deleted WHERE deleted IS NULL
  CREATE (i {workspace: $workspace})
  RETURN i
  UNION ALL
  WITH deleted WHERE deleted IS NOT NULL
  REMOVE deleted:DeletedItem
  RETURN deleted AS i
}
CREATE (:Finish {workspace: $workspace, id: row.plain.id})
  -[:ENTRY]->(:Entry {workspace: $workspace, id: row.plain.id})
{{ set(i) }}
// The label comes last, so that each index is updated once rather than with each property.
SET i:Item
WITH a, i WHERE a IS NOT NULL
CREATE (a)-[:CREATED]->(i)
