// Whether a memory is for the whole workspace, or for an item whose id is in `line`.
(this.under IS NULL OR this.under IN line)
