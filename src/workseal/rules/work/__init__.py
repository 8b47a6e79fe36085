"""Items, their order, their notes and the gates on their moves."""
