"""Read-only Cypher, for operators and analysts."""

from collections.abc import Mapping
from typing import Any

from workseal.client.calls import call
from workseal.client.frozen import frozen
from workseal.client.records import Record, selection
from workseal.client.session import Session


@frozen
class CypherResult(Record):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


@frozen
class Analysis(Record):
    name: str
    description: str
    query: str


_CYPHER = f"""query($query: String!, $parameters: JSON, $maxRows: Int) {{
    cypher(query: $query, parameters: $parameters, maxRows: $maxRows) {{
        {selection(CypherResult)}
    }}
}}"""


class Analytics(Session):
    @call
    async def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        max_rows: int | None = None,
    ) -> CypherResult:
        """Run a read-only query. It sees every workspace and ignores trust.

        In the query, `$workspace` is this workspace's name.
        """
        given = dict(parameters or {})
        return CypherResult.parse(
            await self._field(_CYPHER, query=query, parameters=given, maxRows=max_rows)
        )

    @call
    async def analyses(self) -> list[Analysis]:
        """List the saved queries."""
        rows = await self._field(f"{{ analyses {{ {selection(Analysis)} }} }}")
        return [Analysis.parse(row) for row in rows]
