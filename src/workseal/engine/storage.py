"""All that the engine knows of the database. `graph/` implements it."""

from typing import Any, Protocol, runtime_checkable

from workseal.engine.prefetch import Keys
from workseal.records.rows import Row

# Added to the name of a query of the ready queue, it names the form that takes a `$search`.
NARROWED = " narrowed"


class Queries(Protocol):
    async def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run the query in `cypher/QUERY.cypher`."""


class Storage(Queries, Protocol):
    """One workspace's stored records. Its queries are given `$workspace`."""

    async def load(self, keys: Keys) -> list[Row]:
        """Read these records. Each row has lists of them, for `Tables.fill`."""

    async def flush(self) -> None:
        """Let later queries see the changes of the commands that have finished."""


@runtime_checkable
class WritersStorage(Storage, Protocol):
    """The storage of a batch in the writer, rather than of a read."""

    async def rows_at_once(self, query: str, /, **parameters: Any) -> list[Row]:
        """Run a query that commits by itself, whatever becomes of the batch."""
