"""A whole workspace's records, out of Neo4j for an export and back in for a restore."""
