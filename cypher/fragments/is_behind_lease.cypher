// Whether an item's lane needs a resource that is leased. An item in REVIEW needs none.
// It is a CASE because the planner may turn a negated AND into two seeks, one of the whole workspace.
CASE this.queue WHEN 'WORK' THEN this.lane IN $search.busy_lanes ELSE false END
