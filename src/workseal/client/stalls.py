"""The lists of work that needs attention."""

from typing import Unpack

from workseal.client.items import Item, ItemFilter, filter_input
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.session import Session

_BLOCKED = Listing("blocked", {"filter": "ItemFilter"}, Item)
_STALLED = Listing("stalled", {"filter": "ItemFilter"}, Item)


class Stalls(Session):
    def blocked(
        self, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[Item]:
        """List the items that are paused, or held back by a dependency, a deferral or a gate."""
        return _BLOCKED.fetch(self, paging, filter=filter_input(filter))

    def stalled(
        self, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[Item]:
        """List started items that lack a note, have a lapsed claim, or keep being dropped."""
        return _STALLED.fetch(self, paging, filter=filter_input(filter))
