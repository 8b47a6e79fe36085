// The trust filter for a note, which shows only where its item `i` does.
({{ shown(this) }} AND {{ shown(i) }} AND ($trust <> 'APPROVED' OR coalesce(this.decision, '') = 'APPROVE'))
