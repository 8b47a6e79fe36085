"""Finding items and notes by their words."""

from dataclasses import dataclass
from typing import Self, Unpack

from workseal.client.items import ITEM, Item, ItemFilter, filter_input
from workseal.client.notes import NOTE, Note
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.session import Session
from workseal.client.wire import Json


@dataclass(frozen=True, slots=True)
class SearchHit:
    item: Item
    note: Note | None  # None when the words are in the item's own text.
    snippet: str
    score: float

    @classmethod
    def parse(cls, data: Json) -> Self:
        note = Note.parse(data["note"]) if data["note"] else None
        return cls(Item.parse(data["item"]), note, data["snippet"], data["score"])


_SEARCH = Listing(
    "search",
    {"text": "String!", "filter": "ItemFilter"},
    f"snippet score item {{ {ITEM} }} note {{ {NOTE} }}",
    SearchHit.parse,
)


class Search(Session):
    def search(
        self, text: str, filter: ItemFilter | None = None, **paging: Unpack[TrustedPaging]
    ) -> Page[SearchHit]:
        """Items and notes that hold every word, best first."""
        return _SEARCH.fetch(self, paging, text=text, filter=filter_input(filter))
