"""Neo4j, and nothing else: the connection, migrations, the writer and the readers."""
