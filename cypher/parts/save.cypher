// Stores parts, or replaces them. Takes $workspace, and $rows with `of`, `number` and `data`.
UNWIND $rows AS row
MERGE (p:Part {workspace: $workspace, of: row.of, number: row.number})
SET p.data = row.data, p.saved_at = datetime()
