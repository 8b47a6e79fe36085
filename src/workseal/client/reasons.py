"""Why items are not ready."""

from collections.abc import Sequence
from typing import Literal

from workseal.client.calls import call
from workseal.client.enums import Role, Trust
from workseal.client.errors import OBSTACLE, Obstacle
from workseal.client.events import EVENT, Event
from workseal.client.frozen import frozen
from workseal.client.session import Session

_HOLDING_BACK = ("BLOCKED", "PAUSED", "DEFERRED", "GATE_CLOSED", "CHILDREN_OPEN")
_QUERY = f"""query($ids: [ID!], $trust: Trust) {{
    items(filter: {{ids: $ids}}, first: 500, trust: $trust) {{ nodes {{
        id role statusLabel lastMove {{ {EVENT} }}
        starting: obstacles(trigger: START) {{ {OBSTACLE} }}
        completing: obstacles(trigger: COMPLETE) {{ {OBSTACLE} }}
    }} }}
}}"""


@frozen
class Reasons:
    role: Role
    status_label: str | None  # An import puts its reason for pausing an item here.
    last_move: Event | None  # Its `summary` says why the item is paused, or was cancelled.
    obstacles: tuple[Obstacle, ...]  # Those that keep anyone from going on with it.

    @property
    def cause(self) -> Literal["QUESTION", "ATTEMPTS"] | None:
        """Whether it is paused with a question, or because it is out of attempts."""
        return self.last_move.detail.get("pausedFor") if self.last_move else None


class Explanations(Session):
    @call
    async def reasons(
        self, item_ids: Sequence[str], *, trust: Trust | None = None
    ) -> dict[str, Reasons]:
        """Say, by id, what paused, ended or holds back each of up to 500 items."""
        found = {}
        for node in (await self._field(_QUERY, ids=list(item_ids), trust=trust))["nodes"]:
            listed = node["starting" if node["role"] == "QUEUE" else "completing"]
            obstacles = tuple(
                Obstacle.parse(each) for each in listed if each["code"] in _HOLDING_BACK
            )
            move = node["lastMove"] and Event.parse(node["lastMove"])
            found[node["id"]] = Reasons(node["role"], node["statusLabel"], move, obstacles)
        return found
