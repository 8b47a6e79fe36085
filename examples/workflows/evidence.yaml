# The least that is worth having: nothing is finished without saying what shows that it works.

work_item_schemas:
  default:
    notes:
      - key: evidence
        role: work
        required: true
        description: What shows that the work is done
        guidance: Name the commands that you ran, and what they gave.

  # It finishes with its last child. Until a child of it is done, it owes the evidence itself.
  epic:
    container: true
