// Whether a memory is neither forgotten nor out of scope, and has the $approval that is wanted.
(this.forgotten_seq IS NULL AND {{ memory_approved(this) }} AND {{ memory_within(this) }})
