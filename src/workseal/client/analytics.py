"""Read-only Cypher, for operators and analysts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workseal.client.session import Session

_CYPHER = """query($query: String!, $parameters: JSON, $maxRows: Int) {
    cypher(query: $query, parameters: $parameters, maxRows: $maxRows) { columns rows truncated }
}"""


@dataclass(frozen=True, slots=True)
class CypherResult:
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


@dataclass(frozen=True, slots=True)
class Analysis:
    name: str
    description: str
    query: str


class Analytics(Session):
    def cypher(
        self,
        query: str,
        parameters: Mapping[str, Any] | None = None,
        *,
        max_rows: int | None = None,
    ) -> CypherResult:
        """It sees every workspace and ignores trust. `$workspace` is this workspace's name."""
        given = dict(parameters or {})
        return CypherResult(**self._field(_CYPHER, query=query, parameters=given, maxRows=max_rows))

    def analyses(self) -> list[Analysis]:
        """The saved queries."""
        return [Analysis(**row) for row in self._field("{ analyses { name description query } }")]
