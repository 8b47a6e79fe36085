"""Neo4j: the writer, the readers, migrations and the local server."""
