"""How to start each kind of agent's program, and how to read what it prints."""
