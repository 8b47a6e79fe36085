"""How records are stored and exported. It lies below both the engine and Neo4j."""
