"""The list of the items that are most like a text."""

from collections.abc import Sequence
from typing import cast

from workseal.graph.read import cursors
from workseal.graph.read.cursors import Place
from workseal.graph.read.pages import Counts, Owner, Page
from workseal.graph.read.ranking import Match, Ranking
from workseal.graph.read.views import View

MOST = 500  # Nearly every item shares some word with a long text, so the list ends here.


class SimilarListing:
    """Its place is the items that have been given, since scores shift with every write."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking = ranking

    def place(self, cursor: str | None) -> Place:
        return () if cursor is None else cursors.decode_set("similar", cursor)

    async def pages(
        self, view: View, owners: Sequence[Owner], first: int, after: Place
    ) -> list[Page[Match]]:
        given = set(cast(Sequence[int], after))
        count = min(first + 1, MOST - len(given))
        matches = await self._ranking.best(count, given) if count > 0 else []
        shown = matches[:first]
        cursor = cursors.encode_set("similar", given | {match.group for match in shown})
        items = [match.item for match in shown if match.item]
        return [Page(shown, len(matches) > first, cursor if shown else None, items)]

    async def counts(self, view: View, owners: Sequence[Owner]) -> list[Counts]:
        return [Counts(await self._ranking.count(MOST), await self._ranking.withheld())]
