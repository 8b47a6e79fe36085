"""`init`, and what it finds in a repository and writes there."""
