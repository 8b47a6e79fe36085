"""Commands on who may act and whose word counts."""
