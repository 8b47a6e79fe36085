"""Readers of records by key, many at a time."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from workseal.graph.read import long_text
from workseal.graph.read.views import View
from workseal.records import decoding
from workseal.records.declaration import RecordKind
from workseal.records.kinds import AGENTS, CLAIMS, GATES, LEASES, ORCHESTRATIONS, PLANS, TASK_STATES
from workseal.records.rows import Row, maybe
from workseal.rules.events import Event
from workseal.rules.fleet.agents import SessionStatus
from workseal.rules.trust.actors import Actor
from workseal.rules.work.dependencies import Dependency
from workseal.rules.work.items import Item, ItemText
from workseal.rules.work.notes import Note

T = TypeVar("T")


class Withheld:
    """Stands for a record that exists, but that the view doesn't show."""


WITHHELD = Withheld()


@dataclass(frozen=True, eq=False)
class Lookup(Generic[T]):
    query: str
    decode: Callable[[Any], T]
    record_type: type | None = None  # Set if a command's answer can be taken from what it wrote.
    text_fields: frozenset[str] | None = None  # Unless one is selected, its records need no text.

    async def read(self, view: View, keys: Sequence[Hashable]) -> list[T | Withheld | None]:
        found = {
            _hashable(row["key"]): WITHHELD if row["record"] is None else self.decode(row["record"])
            for row in await self._rows(view, keys)
        }
        return [found.get(key) for key in keys]

    async def _rows(self, view: View, keys: Sequence[Hashable]) -> list[Row]:
        if view.selected is None:  # The answer to a write is not refused for its size.
            return await view.rows(self.query, keys=keys)
        no_text = not view.selects(self.text_fields)
        with view.budget.reading(len(keys), long_text.READ) as longest:
            rows = await view.rows(self.query, keys=keys, no_text=no_text, longest=longest)
        view.budget.spend(rows)
        if lacking := [row["key"] for row in rows if long_text.lacks_text([row])]:
            rows = [row for row in rows if not long_text.lacks_text([row])]
            rows += await view.rows(self.query, keys=lacking)
        return rows


def of_kind(kind: RecordKind[T], query: str) -> Lookup[T]:
    return Lookup(query, kind.codec.decode, kind.type)


def _hashable(key: Any) -> Any:
    return tuple(key) if isinstance(key, list) else key


ITEM = Lookup("items/by_id", decoding.item, Item)
ITEM_TEXT = Lookup("items/text", decoding.item_text, ItemText)
NOTE = Lookup("notes/by_id", decoding.note, Note, long_text.OF_NOTES)
NOTE_WITH_BODY = replace(NOTE, text_fields=None)  # For a field that is made from the body.
DEPENDENCY = Lookup("dependencies/by_key", decoding.dependency, Dependency)
CLAIM = of_kind(CLAIMS, "claims/by_seq")
LIVE_CLAIMS = Lookup("claims/live", lambda rows: [CLAIMS.codec.decode(row) for row in rows])
EVENT = Lookup("events/by_seq", decoding.event, Event)
ACTOR = Lookup("actors/by_id", decoding.actor, Actor)
GATE = of_kind(GATES, "gates/by_id")
GATES_ON = Lookup("gates/on_item", lambda rows: [GATES.codec.decode(row) for row in rows])
LEASE = of_kind(LEASES, "leases/by_seq")
LIVE_LEASES = Lookup("leases/live", lambda rows: [LEASES.codec.decode(row) for row in rows])
PLAN = replace(of_kind(PLANS, "plans/by_slug"), text_fields=long_text.OF_PLANS)
PROGRESS: Lookup[dict[str, int]] = Lookup("items/progress", dict)
AGENT = of_kind(AGENTS, "agents/by_id")
SESSION_STATUS = Lookup("agents/status", SessionStatus)
CHANNEL = of_kind(AGENTS, "agents/by_channel")
ORCHESTRATION = of_kind(ORCHESTRATIONS, "orchestration/of_item")
TASK_STATE = of_kind(TASK_STATES, "task_states/of_item")
ACKNOWLEDGEMENT = Lookup("mail/acknowledgement", decoding.event)
DELETION = Lookup("events/deletion", decoding.event)
LAST_MOVE = Lookup("events/last_move", decoding.event)
IS_LOGGED = Lookup("events/any_of_item", bool)
ANCESTORS = Lookup("items/ancestors", lambda rows: [maybe(decoding.item, r) for r in rows])
WORKERS = Lookup("items/workers", lambda rows: [decoding.actor(row) for row in rows])
