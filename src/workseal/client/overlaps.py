"""The other work that may change the same files as an item."""

from typing import Annotated

from workseal.client.calls import call
from workseal.client.enums import Trust
from workseal.client.frozen import frozen
from workseal.client.records import From, Record, selection
from workseal.client.session import Session, of_item


@frozen
class Overlap(Record):
    item_id: Annotated[str | None, From("item", "id")]
    is_submitted: bool  # If not, it is being worked on.
    paths: tuple[str, ...]  # The first 20 of its paths or changed files that are in the way.


OVERLAPS = f"overlaps {{ {selection(Overlap)} }}"


class Overlaps(Session):
    @call
    async def overlaps(self, item_id: str, *, trust: Trust | None = None) -> list[Overlap]:
        """List the work that hasn't landed, and is in the way of this item's `paths`."""
        data = await self._item(of_item(OVERLAPS), id=item_id, trust=trust)
        return [Overlap.parse(each) for each in data["overlaps"]]
