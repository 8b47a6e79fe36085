// Adds or changes records of one declared kind, with their edges. Takes $workspace, $rows.
UNWIND $rows AS row
MERGE (x:<label> {workspace: $workspace, <key>: row.plain.<key>})
{{ set(x) }}
WITH x
<edges>
FINISH
