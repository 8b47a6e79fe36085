// Whether an item's lane needs a resource that is leased. An item in REVIEW needs none.
(this.queue = 'WORK' AND this.lane IN $search.busy_lanes)
