"""Many items with their blockers, to draw."""

from dataclasses import dataclass
from itertools import islice
from typing import Self

from workseal.client.enums import Trust
from workseal.client.items import ITEM, Item, ItemFilter, filter_input
from workseal.client.pages import Listing, TrustedPaging
from workseal.client.session import Session
from workseal.client.wire import Json

_AT_ONCE = 200


@dataclass(frozen=True, slots=True)
class Outline:
    item: Item
    blocker_ids: tuple[str, ...]  # The first 500.

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(Item.parse(data), tuple(edge["fromId"] for edge in data["blockers"]["nodes"]))


_BLOCKERS = "blockers: dependencies(kinds: [BLOCKS], first: 500) { nodes { fromId } }"
_OUTLINES = Listing("items", {"filter": "ItemFilter"}, f"{ITEM} {_BLOCKERS}", Outline.parse)


class Outlines(Session):
    def outlines(
        self,
        under: str | None = None,
        *,
        finished: bool = False,
        limit: int = _AT_ONCE,
        trust: Trust | None = None,
    ) -> tuple[list[Outline], int]:
        """Up to `limit` items below `under`, oldest first, and how many there are in all."""
        wanted = ItemFilter(under=under)
        if not finished:
            wanted["roles"] = ("QUEUE", "WORK", "REVIEW", "BLOCKED")
        paging = TrustedPaging(first=min(limit, _AT_ONCE), trust=trust, count_total=True)
        page = _OUTLINES.fetch(self, paging, filter=filter_input(wanted))
        return list(islice(page, limit)), page.total_count or 0
