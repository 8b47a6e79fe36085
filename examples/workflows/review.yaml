# One actor plans and builds, and another reviews.

work_item_schemas:
  change:
    default_traits: [reviewed]
    notes:
      - key: approach
        role: queue
        required: true
        description: What will change, and what won't
        maxLength: 2000
      - &evidence
        key: evidence
        role: work
        required: true
        description: What shows that it works
        guidance: Name the tests that you ran, and what they gave.

  bug:
    default_traits: [reviewed]
    notes:
      - key: repro
        role: queue
        required: true
        description: How to make it happen
        guidance: List the exact steps, what you expected and what you got.
      - *evidence

  # An item of any other type, or of none.
  default:
    default_traits: [reviewed]
    notes: [*evidence]

  # It finishes with its last child, and opens again when it is given another. Until a child of it
  # is done, it owes the notes of `default`.
  epic:
    container: true
    lifecycle: auto-reopen

traits:
  reviewed:
    notes:
      - key: verdict
        role: review
        required: true
        description: Why it can be merged
        guidance: Write this only if it can. Otherwise RETURN the item, and say why.

  sensitive:
    notes:
      - key: threats
        role: review
        required: true
        description: Who could misuse it, and what stops them
        skill: security-review

note_limits: {mode: reject}
