"""What needs a person."""

from datetime import datetime
from typing import Annotated, Unpack

from workseal.client.calls import call
from workseal.client.enums import NeedKind
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import From, Record
from workseal.client.session import Session


@frozen
class Need(Record):
    key: str  # The same for as long as it lasts, and different for a new one.
    kind: NeedKind
    item_id: Annotated[str | None, From("item", "id")]
    title: Annotated[str | None, From("item", "title")]
    message: str  # The server's own words.
    text: str | None  # What someone wrote, such as the question.
    command: str  # The shell command that deals with it.
    since: datetime


_NEEDS = Listing("needs", {}, Need)


class Needs(Session):
    @call
    async def needs(self, **paging: Unpack[TrustedPaging]) -> Page[Need]:
        """List what waits for a person, by kind and then oldest first."""
        return await _NEEDS.fetch(self, paging)
