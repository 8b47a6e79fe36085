"""Finding items and notes by their words."""

from dataclasses import dataclass
from typing import Unpack

from workseal.client.calls import call
from workseal.client.items import Item, ItemFilter, filter_input
from workseal.client.notes import Note
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import Record
from workseal.client.session import Session


@dataclass(frozen=True, slots=True)
class SearchHit(Record):
    item: Item
    note: Note | None  # None when the words are in the item's own text.
    snippet: str
    score: float


_SEARCH = Listing("search", {"text": "String!", "filter": "ItemFilter"}, SearchHit)


class Search(Session):
    @call
    async def search(
        self, text: str, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[SearchHit]:
        """List the items and notes that contain every word, best first."""
        return await _SEARCH.fetch(self, paging, text=text, filter=filter_input(filter))
