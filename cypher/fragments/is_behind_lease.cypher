// Whether an item's lane needs a resource that is leased. An item in REVIEW needs none.
// This is no AND, since the planner may make its negation two seeks, one of the whole workspace.
CASE this.queue WHEN 'WORK' THEN this.lane IN $search.busy_lanes ELSE false END
