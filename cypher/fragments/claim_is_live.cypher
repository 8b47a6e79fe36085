// Whether the claim on an item, if it has one, is live at $now.
(this.claim_expires_at IS NULL OR this.claim_expires_at > coalesce(datetime($now), datetime()))
