// Whether a memory is neither forgotten nor out of scope, and has the $approval that is wanted.
// With $line, the ids of an item and its ancestors, it must also not be for another subtree.
(this.forgotten_seq IS NULL AND {{ memory_approved(this) }} AND {{ memory_within(this) }}
  AND ($line IS NULL OR this.under IS NULL OR this.under IN $line))
