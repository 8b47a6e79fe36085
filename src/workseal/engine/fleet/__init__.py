"""Commands on agents, their mail, and their branches."""
