"""Edges between items. Each reads `from_id KIND to_id`."""

from collections.abc import Sequence
from typing import Unpack

from workseal.client.actors import Attribution
from workseal.client.calls import call
from workseal.client.enums import DependencyKind, Direction, Role
from workseal.client.events import EVENT, Event
from workseal.client.frozen import frozen
from workseal.client.pages import Listing, Page, TrustedPaging
from workseal.client.records import Record, selection
from workseal.client.session import Session
from workseal.client.wire import Json


@frozen
class Dependency(Record):
    """Its ends are ids, not items, since either item may be withheld from the caller."""

    from_id: str
    kind: DependencyKind
    to_id: str
    unblock_at: Role | None
    is_met: bool
    attribution: Attribution


DEPENDENCY = selection(Dependency)


@frozen
class NewDependency:
    """For `create_items`, where either end may be the `ref` of an item in the same call."""

    from_id: str
    to_id: str
    kind: DependencyKind = "BLOCKS"
    unblock_at: Role | None = None

    def as_input(self) -> Json:
        ends = {"from": self.from_id, "to": self.to_id}
        return {**ends, "kind": self.kind, "unblockAt": self.unblock_at}


DEPENDENCIES = Listing(
    "dependencies",
    {"direction": "Direction!", "kinds": "[DependencyKind!]"},
    Dependency,
    of_item=True,
)


class Dependencies(Session):
    @call
    async def dependencies(
        self,
        item_id: str,
        direction: Direction = "IN",
        *,
        kinds: Sequence[DependencyKind] | None = None,
        **paging: Unpack[TrustedPaging],
    ) -> Page[Dependency]:
        """List an item's edges. IN gives those that point to it, which include its blockers."""
        return await DEPENDENCIES.fetch(self, paging, id=item_id, direction=direction, kinds=kinds)

    @call
    async def add_dependency(
        self,
        from_id: str,
        to_id: str,
        kind: DependencyKind = "BLOCKS",
        *,
        unblock_at: Role | None = None,
    ) -> Dependency:
        query = f"""mutation($input: DependencyInput!) {{
            addDependency(input: $input) {{ {DEPENDENCY} }}
        }}"""
        new = NewDependency(from_id, to_id, kind, unblock_at)
        return Dependency.parse(await self._field(query, input=new.as_input()))

    @call
    async def remove_dependency(
        self, from_id: str, to_id: str, kind: DependencyKind = "BLOCKS"
    ) -> Event:
        query = f"""mutation($fromId: ID!, $toId: ID!, $kind: DependencyKind!) {{
            removeDependency(from: $fromId, to: $toId, kind: $kind) {{ {EVENT} }}
        }}"""
        return Event.parse(await self._field(query, fromId=from_id, toId=to_id, kind=kind))
