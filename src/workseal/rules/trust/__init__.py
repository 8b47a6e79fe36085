"""Who may act, and whose word counts."""
