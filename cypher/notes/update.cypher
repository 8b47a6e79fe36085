// Changes whether notes are trusted, or redacts them. Takes $workspace, $rows.
UNWIND $rows AS row
MATCH (n:Note {workspace: $workspace, id: row.key}) USING INDEX SEEK n:Note(workspace, id)
SET n.shadowed = CASE WHEN row.plain.trusted IS NULL THEN n.shadowed END
{{ set(n) }}
WITH n
CALL (n) {
  MATCH (n)-[link:REPLACES]->(old) WHERE old.id <> coalesce(n.supersedes_id, '')
  DELETE link
}
MATCH (old:Note {workspace: $workspace, id: n.supersedes_id}) USING INDEX SEEK old:Note(workspace, id)
MERGE (n)-[:REPLACES]->(old)
