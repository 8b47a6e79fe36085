"""Lists of items that the rules have chosen, rather than a query."""

from bisect import bisect_right
from collections.abc import Sequence

from workseal.graph.read import cursors, lookups
from workseal.graph.read.pages import Counts, Listing, Page
from workseal.records import decoding
from workseal.rules.work.items import Item
from workseal.schema.connections import Connection
from workseal.schema.readers import Reader


class Chosen(Connection[Item]):
    """`places` has pairs of a sort key and an item's id, in order. Every key is at least 1."""

    def __init__(
        self,
        reader: Reader,
        kind: str,
        places: Sequence[tuple[int, str]],
        first: int | None,
        after: str | None,
    ) -> None:
        listing = Listing(lookups.ITEM.query, lookups.ITEM.query, decoding.item, order=kind)
        super().__init__(reader, listing, None, first, after)
        self._kind, self._places = kind, places

    async def page(self) -> Page[Item]:
        start = bisect_right(self._places, self._after, key=lambda place: place[:1])
        shown = self._places[start : start + self._first]
        return Page(
            nodes=await self._reader.all_shown(lookups.ITEM, (item_id for _, item_id in shown)),
            has_next_page=start + len(shown) < len(self._places),
            end_cursor=cursors.encode(self._kind, [shown[-1][0]]) if shown else None,
            items=[],
        )

    async def counts(self) -> Counts:
        """Nothing unverified holds work back, so the trust level hides no link of a chain."""
        return Counts(len(self._places))
