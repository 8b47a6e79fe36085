// Format 9: large changes, exports that take no lock, the ready queue by lane, and the times at which
// deferrals end. A step in graph/backfills.py then gives each stored item its lane.
CREATE INDEX item_by_lane IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.queue, i.lane, i.rank, i.number);
CREATE INDEX item_deferred IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.not_before);
CREATE CONSTRAINT part_key IF NOT EXISTS FOR (p:Part) REQUIRE (p.workspace, p.of, p.number) IS UNIQUE;
CREATE INDEX part_by_age IF NOT EXISTS FOR (p:Part) ON (p.saved_at);
CREATE INDEX export_by_workspace IF NOT EXISTS FOR (x:Export) ON (x.workspace);

UNWIND [
  'data', 'done', 'is_exporting', 'lane', 'large_change', 'last_large_id', 'noted', 'of',
  'saved_at', 'seen_at'
] AS name CALL db.createProperty(name);
