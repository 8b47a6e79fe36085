"""The stalled list. It depends on notes and on the configuration, so the rules sieve it."""

from collections.abc import AsyncIterator, Sequence

from workseal.graph import advice
from workseal.graph.cursors import Place
from workseal.graph.database import Row
from workseal.graph.pages import Counts, Listing, Owner, Page
from workseal.graph.views import View
from workseal.rules.items import Item
from workseal.rules.stalls import is_stalled

_AT_ONCE = 500


class StalledListing(Listing[Item]):
    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[Item]]:
        rows: list[Row] = []
        async for chunk in self._stalled(view, after):
            rows += [row for row in chunk if row["record"]]
            if len(rows) > first:
                break
        return [self._page(rows, first, after)]

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        shown = [
            bool(r["record"]) async for chunk in self._stalled(view, self.start) for r in chunk
        ]
        return [Counts(sum(shown), len(shown) - sum(shown))]

    async def _stalled(self, view: View, after: Place) -> AsyncIterator[list[Row]]:
        """A withheld item's row has no record."""
        while rows := await self._rows(view, self.page_query, (), after=after, limit=_AT_ONCE):
            facts = await advice.item_facts(view, [row["id"] for row in rows])
            yield [row for row in rows if row["id"] in facts and is_stalled(facts[row["id"]])]
            after = tuple(rows[-1]["cursor"])
