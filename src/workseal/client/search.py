"""Finding items and notes by their words."""

from collections.abc import Sequence
from typing import Unpack

from workseal.client.calls import call
from workseal.client.frozen import frozen
from workseal.client.items import Item, ItemFilter, filter_input
from workseal.client.notes import Note
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import Record
from workseal.client.session import Session


@frozen
class SearchHit(Record):
    item: Item
    note: Note | None  # None when the words are in the item's own text.
    snippet: str
    score: float


@frozen
class SimilarHit(SearchHit):
    coverage: float  # The share of the text's words that it holds, from 0 to 1.
    is_likely_duplicate: bool


_ARGUMENTS = {"text": "String!", "filter": "ItemFilter"}
_SEARCH = Listing("search", _ARGUMENTS, SearchHit)
_SIMILAR = Listing("similar", _ARGUMENTS, SimilarHit)
_LOOKED_AT = 5  # How many of the most similar items may be an item's duplicates.


class Search(Session):
    @call
    async def search(
        self, text: str, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[SearchHit]:
        """List the items and notes that contain every word, best first."""
        return await _SEARCH.fetch(self, paging, text=text, filter=filter_input(filter))

    @call
    async def similar(
        self, text: str, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[SimilarHit]:
        """List the items that are most like a report or a question, best first and each once."""
        return await _SIMILAR.fetch(self, paging, text=text, filter=filter_input(filter))

    @call
    async def likely_duplicates(self, item: Item, *, ignoring: Sequence[str] = ()) -> list[Item]:
        """Return the other items that probably say the same as this one. There are usually none."""
        text = "\n".join(filter(None, (item.title, item.summary, item.description)))
        others = filter_input({"not_": {"ids": [item.id, *ignoring]}})
        page = await _SIMILAR.fetch(self, {"first": _LOOKED_AT}, text=text, filter=others)
        return [hit.item for hit in page.nodes if hit.is_likely_duplicate]
