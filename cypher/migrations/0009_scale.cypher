// Format 9: large changes, and exports that take no lock.
CREATE CONSTRAINT part_key IF NOT EXISTS FOR (p:Part) REQUIRE (p.workspace, p.of, p.number) IS UNIQUE;
CREATE INDEX part_by_age IF NOT EXISTS FOR (p:Part) ON (p.saved_at);
CREATE INDEX export_by_workspace IF NOT EXISTS FOR (x:Export) ON (x.workspace);

UNWIND [
  'data', 'done', 'is_exporting', 'large_change', 'last_large_id', 'noted', 'of', 'saved_at',
  'seen_at'
] AS name CALL db.createProperty(name);
