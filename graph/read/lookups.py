"""Readers of records by key, many at a time."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from workseal.graph.read.views import View
from workseal.records import decoding

T = TypeVar("T")


class Withheld:
    """Stands for a record that exists, but that the view doesn't show."""


WITHHELD = Withheld()


@dataclass(frozen=True, eq=False)
class Lookup(Generic[T]):
    query: str
    decode: Callable[[Any], T]

    async def read(self, view: View, keys: Sequence[Hashable]) -> list[T | Withheld | None]:
        found = {
            _hashable(row["key"]): WITHHELD if row["record"] is None else self.decode(row["record"])
            for row in await view.rows(self.query, keys=keys)
        }
        return [found.get(key) for key in keys]


def _hashable(key: Any) -> Any:
    return tuple(key) if isinstance(key, list) else key


ITEM = Lookup("items/by_id", decoding.item)
ITEM_TEXT = Lookup("items/text", decoding.item_text)
NOTE = Lookup("notes/by_id", decoding.note)
DEPENDENCY = Lookup("dependencies/by_key", decoding.dependency)
CLAIM = Lookup("claims/by_seq", decoding.claim)
LIVE_CLAIMS = Lookup("claims/live", lambda rows: [decoding.claim(row) for row in rows])
EVENT = Lookup("events/by_seq", decoding.event)
ACTOR = Lookup("actors/by_id", decoding.actor)
GATE = Lookup("gates/by_id", decoding.gate)
GATES_ON = Lookup("gates/on_item", lambda rows: [decoding.gate(row) for row in rows])
LEASE = Lookup("leases/by_seq", decoding.lease)
LIVE_LEASES = Lookup("leases/live", lambda rows: [decoding.lease(row) for row in rows])
PLAN = Lookup("plans/by_slug", decoding.plan)
PROGRESS: Lookup[dict[str, int]] = Lookup("items/progress", dict)
AGENT = Lookup("agents/by_id", decoding.agent)
CHANNEL = Lookup("agents/by_channel", decoding.agent)
ORCHESTRATION = Lookup("orchestration/of_item", decoding.orchestration)
TASK_STATE = Lookup("task_states/of_item", decoding.task_state)
ACKNOWLEDGEMENT = Lookup("mail/acknowledgement", decoding.event)
DELETION = Lookup("events/deletion", decoding.event)
IS_LOGGED = Lookup("events/any_of_item", bool)
ANCESTORS = Lookup("items/ancestors", lambda rows: [decoding.maybe(decoding.item, r) for r in rows])
