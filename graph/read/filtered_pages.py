"""Lists whose members only the rules can tell. The database gives candidates, and they sieve."""

from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from workseal.graph import advice
from workseal.graph.database import Row
from workseal.graph.read.cursors import Place
from workseal.graph.read.pages import Counts, Listing, Owner, Page
from workseal.graph.read.views import View
from workseal.rules.work.situations import ItemFacts

T = TypeVar("T")

_AT_ONCE = 200


@dataclass(frozen=True)
class SievedListing(Listing[T]):
    """Its query gives an item's id, cursor, and record, which is null if withheld."""

    keeps: Callable[[ItemFacts, Row], bool] = field(kw_only=True, compare=False)

    @classmethod
    def of(
        cls,
        query: str,
        decode: Callable[[Row], T],
        start: Place,
        arguments: tuple[tuple[str, Hashable], ...],
        keeps: Callable[[ItemFacts, Row], bool],
    ) -> Self:
        return cls(query, query, decode, start, (*arguments, ("sieved", True)), keeps=keeps)

    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[T]]:
        rows: list[Row] = []
        async for chunk in self._kept(view, after):
            rows += [row for row in chunk if row["record"]]
            if len(rows) > first:
                break
        return [self._page(rows, first, after)]

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        shown = [bool(row["record"]) async for rows in self._kept(view, self.start) for row in rows]
        return [Counts(sum(shown), len(shown) - sum(shown))]

    async def _kept(self, view: View, after: Place) -> AsyncIterator[list[Row]]:
        while rows := await self._rows(view, self.page_query, (), after=after, limit=_AT_ONCE):
            facts = await advice.item_facts(view, [row["id"] for row in rows])
            yield [row for row in rows if row["id"] in facts and self.keeps(facts[row["id"]], row)]
            after = tuple(rows[-1]["cursor"])
