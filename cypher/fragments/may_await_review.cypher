// Whether a note has text, has not run out at $now, and has no person's review.
(NOT coalesce(this.reviewed_by_person, false) AND NOT this.is_blank
  AND (this.valid_until IS NULL OR this.valid_until > datetime($now)))
