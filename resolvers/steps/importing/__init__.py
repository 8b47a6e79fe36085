"""Adds a backlog to the graph, one kind of record at a time."""
