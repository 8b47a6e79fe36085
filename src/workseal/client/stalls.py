"""The lists of work that needs attention."""

from typing import Unpack

from workseal.client.calls import call
from workseal.client.items import Item, ItemFilter, filter_input
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.session import Session

_BLOCKED = Listing("blocked", {"filter": "ItemFilter"}, Item)
_STALLED = Listing("stalled", {"filter": "ItemFilter"}, Item)


class Stalls(Session):
    @call
    async def blocked(
        self, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[Item]:
        """List the items that are paused, or held back by a dependency, a deferral or a gate."""
        return await _BLOCKED.fetch(self, paging, filter=filter_input(filter))

    @call
    async def stalled(
        self, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[Item]:
        """List started items that lack a note, have a lapsed claim, or keep being dropped."""
        return await _STALLED.fetch(self, paging, filter=filter_input(filter))
