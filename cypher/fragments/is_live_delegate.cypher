// Whether an actor is a delegate whose access has not ended at $now.
this.expires_at > datetime($now) AND this.revoked_at IS NULL AND size(this.lineage) > 0
