// Whether a note is within its window at $valid_at, which is by default now.
((this.valid_from IS NULL OR this.valid_from <= coalesce($valid_at, datetime($now)))
 AND (this.valid_until IS NULL OR this.valid_until > coalesce($valid_at, datetime($now))))
