"""The log."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self, Unpack

from workseal.client.actors import ATTRIBUTION, Attribution
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.session import Session
from workseal.client.wire import Json

EVENT = f"seq kind itemId detail hash previousHash reliedOn {{ id }} {ATTRIBUTION}"


@dataclass(frozen=True, slots=True)
class Event:
    seq: int
    kind: str
    item_id: str | None
    detail: Any
    attribution: Attribution
    hash: str
    previous_hash: str | None
    relied_on_ids: tuple[str, ...]  # The notes that let a move through its gates.

    @classmethod
    def parse(cls, data: Json) -> Self:
        return cls(
            seq=data["seq"],
            kind=data["kind"],
            item_id=data["itemId"],
            detail=data["detail"],
            attribution=Attribution.parse(data["attribution"]),
            hash=data["hash"],
            previous_hash=data["previousHash"],
            relied_on_ids=tuple(note["id"] for note in data["reliedOn"]),
        )


_EVENTS = Listing(
    "events",
    {"itemId": "ID", "actorId": "ID", "kinds": "[String!]", "since": "DateTime", "afterSeq": "Seq"},
    EVENT,
    Event.parse,
)


class Events(Session):
    def events(
        self,
        *,
        item_id: str | None = None,
        actor_id: str | None = None,
        kinds: Sequence[str] | None = None,
        since: datetime | None = None,
        after_seq: int | None = None,
        **paging: Unpack[TrustedPaging],
    ) -> Page[Event]:
        """Oldest first. With `item_id` it is that item's history, even after a delete."""
        return _EVENTS.fetch(
            self,
            paging,
            itemId=item_id,
            actorId=actor_id,
            kinds=kinds,
            since=since,
            afterSeq=after_seq,
        )
