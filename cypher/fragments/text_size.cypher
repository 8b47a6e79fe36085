// The length of an item's long text.
(size(coalesce(this.summary, '')) + size(coalesce(this.description, '')) + size(coalesce(this.metadata, '')))
