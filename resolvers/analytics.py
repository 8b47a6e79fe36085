"""Read-only Cypher."""

from strawberry.scalars import JSON

from workseal.graph.read import analytics as saved
from workseal.graph.read.analytics import Table
from workseal.refusals import require
from workseal.resolvers import roots
from workseal.rules.trust import cypher_guard as rules
from workseal.schema.analytics import Analysis, CypherResult
from workseal.schema.context import Info, open_reader

_ROWS = 1_000


@roots.query(CypherResult)
async def cypher(
    info: Info, query: str, parameters: JSON | None = None, max_rows: int | None = _ROWS
) -> Table:
    """Read-only Cypher, for operators and analysts. It sees every workspace and ignores trust.
    Unless given, `$workspace` is this workspace's name."""
    view, analytics = open_reader(info).view, info.context.store.analytics
    max_rows = _ROWS if max_rows is None else max_rows
    require(rules.may_query(view.caller, analytics.analysts))
    require(*rules.check_request(query, parameters, max_rows))
    given: dict[str, object] = parameters if isinstance(parameters, dict) else {}
    return await analytics.run(query, {"workspace": view.workspace.name} | given, max_rows)


@roots.query(list[Analysis])
def analyses() -> list[saved.Analysis]:
    """The saved queries, by name."""
    return saved.saved()
