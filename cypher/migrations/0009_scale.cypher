// Format 9: the ready queue by lane, and the times at which deferrals end.
// A step in graph/backfills.py then gives each stored item its lane.
CREATE INDEX item_by_lane IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.queue, i.lane, i.rank, i.number);
CREATE INDEX item_deferred IF NOT EXISTS FOR (i:Item) ON (i.workspace, i.not_before);
