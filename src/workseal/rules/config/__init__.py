"""A workspace's configuration, and what it asks of each item."""
