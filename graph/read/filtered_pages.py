"""Lists that need a rule to filter them: fetch candidates in chunks, and keep those that pass."""

from collections.abc import AsyncIterator, Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from workseal.engine import preview
from workseal.graph.read import long_text
from workseal.graph.read.cursors import Place
from workseal.graph.read.pages import Counts, Listing, Owner, Page
from workseal.graph.read.views import View
from workseal.records.rows import Row
from workseal.rules.work.situations import Situation

T = TypeVar("T")

_AT_ONCE = 200


@dataclass(frozen=True)
class FilteredListing(Listing[T]):
    """Its query gives an item's id, cursor, and record, which is null if withheld."""

    keeps: Callable[[Situation, Row], bool] = field(kw_only=True, compare=False)

    @classmethod
    def of(
        cls,
        query: str,
        decode: Callable[[Row], T],
        start: Place,
        arguments: tuple[tuple[str, Hashable], ...],
        keeps: Callable[[Situation, Row], bool],
    ) -> Self:
        return cls(query, query, decode, start, (*arguments, ("filtered", True)), keeps=keeps)

    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[T]]:
        rows: list[Row] = []
        async for chunk in self._kept(view, after, self._text_wanted(view)):
            rows += [row for row in chunk if row["record"]]
            if len(rows) > long_text.fitting(rows[:first]):
                break
        shown = long_text.fitting(rows[:first])
        view.budget.spend(rows[:shown])
        return [self._page(rows, shown, after)]

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        kept = self._kept(view, self.start, {"no_text": True})
        shown = [bool(row["record"]) async for rows in kept for row in rows]
        return [Counts(sum(shown), len(shown) - sum(shown))]

    async def _kept(self, view: View, after: Place, text: Row) -> AsyncIterator[list[Row]]:
        given = text | {"limit": _AT_ONCE}
        while rows := await self._rows(view, self.page_query, (), after=after, **given):
            found = await preview.situations(view.working_set(), [row["id"] for row in rows])
            pairs = zip(found, rows, strict=True)
            yield [row for situation, row in pairs if situation and self.keeps(situation, row)]
            after = tuple(rows[-1]["cursor"])
