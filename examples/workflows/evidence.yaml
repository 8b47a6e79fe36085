# The least that is worth having: nothing is finished without saying what shows that it works.

work_item_schemas:
  default:
    notes:
      - key: evidence
        role: work
        required: true
        description: What shows that the work is done
        guidance: Name the commands that you ran, and what they gave.

  # It owes no notes, so it finishes with its last child.
  epic: {}
