"""Writing to Neo4j: the one writer, its transactions and its statements."""
