"""Many items with their blockers, for drawing a diagram."""

from typing import Annotated

from workseal.client.calls import call
from workseal.client.enums import UNFINISHED, Trust
from workseal.client.frozen import frozen
from workseal.client.items import Item, ItemFilter, filter_input
from workseal.client.pages import Listing, TrustedPaging, every_node
from workseal.client.records import From, Record
from workseal.client.session import Session

_PAGE_SIZE = 200
_BLOCKERS = "blockers: dependencies(kinds: [BLOCKS], first: 500)"


@frozen
class Outline(Record):
    item: Annotated[Item, From()]
    blocker_ids: Annotated[tuple[str, ...], From(_BLOCKERS, "nodes", "fromId")]  # The first 500.


_OUTLINES = Listing("items", {"filter": "ItemFilter"}, Outline)


class Outlines(Session):
    @call
    async def outlines(
        self,
        under: str | None = None,
        *,
        finished: bool = False,
        limit: int = _PAGE_SIZE,
        trust: Trust | None = None,
    ) -> tuple[list[Outline], int]:
        """Return up to `limit` items below `under`, oldest first, and how many there are in all."""
        wanted = ItemFilter(under=under)
        if not finished:
            wanted["roles"] = UNFINISHED
        paging = TrustedPaging(first=min(limit, _PAGE_SIZE), trust=trust, count_total=True)
        page = await _OUTLINES.fetch(self, paging, filter=filter_input(wanted))
        return [outline async for outline in every_node(page, limit)], page.total_count or 0
