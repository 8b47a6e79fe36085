"""A real Neo4j Community as a child process, with no Docker and no system Java."""
