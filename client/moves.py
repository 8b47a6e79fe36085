"""Moving an item from role to role, and asking first whether it may."""

from dataclasses import dataclass
from typing import Self

from workseal.client.enums import Trigger, Trust
from workseal.client.errors import OBSTACLE, Obstacle, no_such
from workseal.client.events import EVENT, Event
from workseal.client.items import ITEM, Item
from workseal.client.session import Session
from workseal.client.wire import Json


@dataclass(frozen=True, slots=True)
class Advance:
    item: Item
    event: Event
    unblocked: tuple[Item, ...]  # Newly ready.

    @classmethod
    def parse(cls, data: Json) -> Self:
        unblocked = tuple(map(Item.parse, data["unblocked"]))
        return cls(Item.parse(data["item"]), Event.parse(data["event"]), unblocked)


class Moves(Session):
    def advance(
        self,
        item_id: str,
        trigger: Trigger,
        *,
        summary: str | None = None,
        if_version: int | None = None,
    ) -> Advance:
        query = f"""mutation($id: ID!, $trigger: Trigger!, $summary: String, $ifVersion: Int) {{
            advanceItem(id: $id, trigger: $trigger, summary: $summary, ifVersion: $ifVersion) {{
                item {{ {ITEM} }} event {{ {EVENT} }} unblocked {{ {ITEM} }}
            }}
        }}"""
        return Advance.parse(
            self._field(query, id=item_id, trigger=trigger, summary=summary, ifVersion=if_version)
        )

    def obstacles(
        self, item_id: str, trigger: Trigger = "START", *, trust: Trust | None = None
    ) -> list[Obstacle]:
        """Why this move would be refused for the caller now; empty when it would pass."""
        query = f"""query($id: ID!, $trigger: Trigger!, $trust: Trust) {{
            item(id: $id, trust: $trust) {{ obstacles(trigger: $trigger) {{ {OBSTACLE} }} }}
        }}"""
        data = self._field(query, id=item_id, trigger=trigger, trust=trust)
        if data is None:
            raise no_such("item", item_id)
        return [Obstacle.parse(obstacle) for obstacle in data["obstacles"]]
