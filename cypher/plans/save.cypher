// Stashes or changes plans. Takes $workspace, $rows.
UNWIND $rows AS row
MERGE (n:Plan {workspace: $workspace, slug: row.plain.slug})
{{ set(n) }}
