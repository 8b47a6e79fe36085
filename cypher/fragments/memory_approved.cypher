// Whether a memory has the $approval that the configuration wants. `awaits_approval` is the rule.
($approval = 'false' OR this.by_person OR this.pinned_seq IS NOT NULL
  OR (coalesce(this.decision, '') = 'APPROVE' AND ($approval <> 'person' OR this.reviewed_by_person)))
