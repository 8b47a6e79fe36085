"""What Cypher gives."""

from strawberry.scalars import JSON

from workseal.schema.declare import doc, output


@output
class CypherResult:
    """A query's table."""

    columns: list[str] = doc("The names after RETURN.")
    rows: list[JSON] = doc("Each is a list, with a value for each column.")
    truncated: bool = doc("Whether rows were left out, at `maxRows` or at 8 MiB.")


@output
class Analysis:
    """A saved query."""

    name: str = doc("Such as lead-time.")
    description: str = doc("What it tells.")
    query: str = doc("Its Cypher, to pass to `cypher`.")
