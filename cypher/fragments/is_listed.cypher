// Whether an actor is listed. A delegate that has expired is, only with $expired.
($expired OR size(this.lineage) = 0 OR coalesce(this.expires_at > datetime($now), true))
