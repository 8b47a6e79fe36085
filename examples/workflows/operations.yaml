# Changes to live systems, where two agents must not touch the same thing at once.

work_item_schemas:
  migration:
    default_traits: [on-staging]
    notes:
      - key: undo-plan
        role: queue
        required: true
        description: The way back
        guidance: List the commands, and say how long they take.
      - {key: rehearsal, role: work, required: true, description: What happened on staging}

  deploy:
    default_traits: [on-production]
    notes:
      - {key: checks, role: work, required: true, description: What was healthy afterwards}

  # An item of any other type, or of none.
  default:
    notes:
      - {key: evidence, role: work, required: true, description: What shows that it is done}

  # It finishes with its last child. Until a child of it is done, it owes the notes of `default`.
  epic:
    container: true

  # The same, but somebody decides when a release is over: it doesn't finish with its last child.
  release:
    container: true
    lifecycle: manual

traits:
  on-staging:
    resources: [staging-db]
  on-production:
    resources:
      - {key: production, ttlSeconds: 1800}
      - {key: status-page, mode: advisory}

resources:
  staging-db: {description: The one staging database, defaultTtlSeconds: 7200}

status_labels: {start: under-way, block: on-hold, complete: live}
