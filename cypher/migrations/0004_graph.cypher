// Format 4: a graph model for analysts, and what the questions of the graph look up.
// The steps in graph/backfills.py then bring the stored records to it.
CREATE CONSTRAINT deleted_item_key IF NOT EXISTS
FOR (d:DeletedItem) REQUIRE (d.workspace, d.id) IS UNIQUE;
CREATE CONSTRAINT finish_key IF NOT EXISTS FOR (f:Finish) REQUIRE (f.workspace, f.id) IS UNIQUE;
CREATE INDEX note_by_age IF NOT EXISTS FOR (n:Note) ON (n.workspace, n.created_at, n.seq);
CREATE INDEX note_by_author IF NOT EXISTS FOR (n:Note) ON (n.workspace, n.actor_id, n.created_at, n.seq);
CREATE INDEX note_by_key IF NOT EXISTS FOR (n:Note) ON (n.workspace, n.key, n.created_at, n.seq);
CREATE INDEX event_by_parent IF NOT EXISTS FOR (e:Event) ON (e.workspace, e.parent_id);

UNWIND ['ABOUT', 'CREATED', 'REVIEWED'] AS name CALL db.createRelationshipType(name);

UNWIND [
  'caused_by', 'format', 'from_role', 'metadata_pairs', 'to_role', 'trigger'
] AS name CALL db.createProperty(name);
