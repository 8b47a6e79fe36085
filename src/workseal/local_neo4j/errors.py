"""The one error that running a local Neo4j raises."""


class LocalServerError(Exception):
    """Neo4j can't be run. The message names the cause and the fix, so it needs no traceback."""
