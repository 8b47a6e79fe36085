// The memories in force that lack the $approval that the configuration wants. Gives record and shown.
{{ memories(m) }} AND NOT {{ memory_approved(m) }} AND coalesce(m.decision, '') <> 'REJECT'
  AND {{ memory_in_force(m) }} AND {{ memory_within(m) }}
RETURN {{ note(m) }} AS record, {{ memory_shown(m) }} AS shown
