"""Reading from Neo4j, always through a view."""
