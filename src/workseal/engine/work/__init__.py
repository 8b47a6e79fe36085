"""Commands on items: creating, ordering, claiming and moving them, and their notes and gates."""
