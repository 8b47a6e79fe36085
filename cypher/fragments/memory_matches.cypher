// Whether a memory is in scope, and fits $retired, $key, $under and $unapproved.
(($retired OR {{ memory_in_force(this) }})
  AND ($key IS NULL OR this.key = $key) AND ($under IS NULL OR this.under = $under)
  AND NOT ($unapproved AND {{ memory_approved(this) }}) AND {{ memory_within(this) }})
