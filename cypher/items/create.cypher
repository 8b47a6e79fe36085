// Makes items, each with the Entry node that stands for its start in the cycle check.
// Takes $workspace, $rows.
UNWIND $rows AS row
CREATE (i {workspace: $workspace})-[:ENTRY]->(:Entry {workspace: $workspace, id: row.plain.id})
{{ set(i) }}
// The label comes last, so that each index is updated once rather than with each property.
SET i:Item
