// Retires the notes that new ones have replaced. Takes $workspace, $rows of id and supersedes_id.
UNWIND $rows AS row
MATCH (new:Note {workspace: $workspace, id: row.id})
MATCH (old:Note {workspace: $workspace, id: row.supersedes_id})
CREATE (new)-[:REPLACES]->(old)
// A restore brings notes too that once superseded another, and no longer stand.
WITH new, old WHERE new.trusted
SET old.superseded_by_id = new.id, old.current_key = null
