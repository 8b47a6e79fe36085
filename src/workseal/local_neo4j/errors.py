"""The one error that running a local Neo4j raises."""


class LocalServerError(Exception):
    """Its message names the cause and the fix, and is fit to print without a traceback."""
