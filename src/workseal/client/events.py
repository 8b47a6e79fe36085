"""The log."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Unpack

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.enums import LogOrder
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import From, Record, selection
from workseal.client.session import Session


@frozen
class Event(Record):
    seq: int
    kind: str
    item_id: str | None
    detail: Any
    attribution: Attribution
    hash: str
    previous_hash: str | None
    # The notes that let a move through its gates.
    relied_on_ids: Annotated[tuple[str, ...], From("reliedOn", "id")]


EVENT = selection(Event)


_EVENTS = Listing(
    "events",
    {
        "itemId": "ID",
        "actorId": "ID",
        "kinds": "[String!]",
        "since": "DateTime",
        "afterSeq": "Seq",
        "under": "ID",
        "order": "LogOrder!",
    },
    Event,
)


class Events(Session):
    @call
    async def events(
        self,
        *,
        item_id: str | None = None,
        actor_id: str | None = None,
        kinds: Sequence[str] | None = None,
        since: datetime | None = None,
        after_seq: int | None = None,
        under: str | None = None,
        order: LogOrder = "OLDEST",
        **paging: Unpack[TrustedPaging],
    ) -> Page[Event]:
        """List events. `item_id` gives one item's history, even if it is deleted.

        `under` gives the events of an item and of all that is now below it.
        """
        return await _EVENTS.fetch(
            self,
            paging,
            itemId=item_id,
            actorId=actor_id,
            kinds=kinds,
            since=since,
            afterSeq=after_seq,
            under=under,
            order=order,
        )
