"""Moving an item from role to role, and asking first whether it may."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from workseal.client.calls import call
from workseal.client.dependencies import Dependency
from workseal.client.enums import Trigger, Trust
from workseal.client.errors import OBSTACLE, Obstacle
from workseal.client.events import Event
from workseal.client.frozen import frozen
from workseal.client.items import Item
from workseal.client.records import Record, selection
from workseal.client.session import Session, of_item


class Move(NamedTuple):
    """For `advance_items`, which also takes plain pairs."""

    item_id: str
    trigger: Trigger
    summary: str | None = None


@frozen
class Cascade(Record):
    """What a move did to an ancestor, or what stopped the ancestor from following."""

    item: Item
    applied: bool
    obstacles: tuple[Obstacle, ...]


@frozen
class Advance(Record):
    item: Item
    event: Event
    cascades: tuple[Cascade, ...]  # Nearest first.
    unblocked: tuple[Item, ...]  # Newly ready.
    passed_on: tuple[Dependency, ...]  # Edges that a cancelled duplicate passed to its original.


ADVANCE = selection(Advance)


class Moves(Session):
    @call
    async def advance(
        self,
        item_id: str,
        trigger: Trigger,
        *,
        summary: str | None = None,
        if_version: int | None = None,
    ) -> Advance:
        query = f"""mutation($id: ID!, $trigger: Trigger!, $summary: String, $ifVersion: Int) {{
            advanceItem(id: $id, trigger: $trigger, summary: $summary, ifVersion: $ifVersion) {{
                {ADVANCE}
            }}
        }}"""
        return Advance.parse(
            await self._field(
                query, id=item_id, trigger=trigger, summary=summary, ifVersion=if_version
            )
        )

    @call
    async def advance_items(self, moves: Iterable[Move | tuple[str, Trigger]]) -> list[Advance]:
        """Make several moves in order, all or nothing."""
        query = f"mutation($moves: [MoveInput!]!) {{ advanceItems(moves: $moves) {{ {ADVANCE} }} }}"
        inputs = [dict(zip(("id", "trigger", "summary"), move, strict=False)) for move in moves]
        return [Advance.parse(data) for data in await self._field(query, moves=inputs)]

    @call
    async def finish_tree(
        self,
        root_id: str,
        trigger: Literal["COMPLETE", "CANCEL"] = "COMPLETE",
        *,
        summary: str | None = None,
    ) -> list[Advance]:
        """Finish an item and its unfinished descendants, in dependency order, all or nothing."""
        query = f"""mutation($id: ID!, $trigger: Trigger!, $summary: String) {{
            finishTree(rootId: $id, trigger: $trigger, summary: $summary) {{ {ADVANCE} }}
        }}"""
        made = await self._field(query, id=root_id, trigger=trigger, summary=summary)
        return [Advance.parse(data) for data in made]

    @call
    async def obstacles(
        self, item_id: str, trigger: Trigger = "START", *, trust: Trust | None = None
    ) -> list[Obstacle]:
        """List why this move would be refused for the caller now. Empty if it would pass."""
        query = of_item(f"obstacles(trigger: $trigger) {{ {OBSTACLE} }}", "$trigger: Trigger!")
        data = await self._item(query, id=item_id, trigger=trigger, trust=trust)
        return [Obstacle.parse(obstacle) for obstacle in data["obstacles"]]
