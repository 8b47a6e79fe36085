// Makes items, each with the two nodes that stand for its finish and its entry in the cycle check.
// No edge joins those to the item, so that an analyst never meets them. Takes $workspace, $rows.
UNWIND $rows AS row
OPTIONAL MATCH (a:Actor {workspace: $workspace, id: row.plain.created_by})
USING INDEX SEEK a:Actor(workspace, id)
CREATE (i {workspace: $workspace}),
       (:Finish {workspace: $workspace, id: row.plain.id})
         -[:ENTRY]->(:Entry {workspace: $workspace, id: row.plain.id})
{{ set(i) }}
// The label comes last, so that each index is updated once rather than with each property.
SET i:Item
WITH a, i WHERE a IS NOT NULL
CREATE (a)-[:CREATED]->(i)
