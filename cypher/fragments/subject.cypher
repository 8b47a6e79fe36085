// Binds `subject`: what the events with this `item_id` are ABOUT, or null if they have none. A
// restore and a migration meet events whose item was deleted, and has no node yet.
OPTIONAL MATCH (live:Item {workspace: $workspace, id: this}) USING INDEX SEEK live:Item(workspace, id)
CALL (live, this) {
  WITH this WHERE live IS NULL AND this IS NOT NULL
  MERGE (deleted:DeletedItem {workspace: $workspace, id: this})
  ON CREATE SET deleted.trusted = false
  RETURN collect(deleted) AS deleted
}
WITH *, coalesce(live, head(deleted)) AS subject
