// Adds or changes leases. They have no edge to their item, which they outlive.
// Takes $workspace, $rows.
UNWIND $rows AS row
MERGE (l:Lease {workspace: $workspace, seq: row.plain.seq})
{{ set(l) }}
