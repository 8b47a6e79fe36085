"""What a command makes its change with: the working set, its caller and the log."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import orjson

from workseal.engine.ready_queue import ReadyQueue
from workseal.engine.working_set import WorkingSet
from workseal.refusals import Obstacle, Refusal, not_found
from workseal.rules import events
from workseal.rules.events import Event, EventKind, ImportedKind, Seal
from workseal.rules.memory.memories import is_memory_id
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.trust.callers import Caller, unverified
from workseal.rules.work import deletion
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note


@dataclass(frozen=True, slots=True)
class Change:
    state: WorkingSet
    ready_queue: ReadyQueue
    caller: Caller
    operators: Sequence[Actor]  # The server's, from its settings.
    assignee: Actor | None = None  # Set while the caller claims and starts an item for another.
    is_import: bool = False  # Its events then say so, and a later import can tell them from others.

    @property
    def actor(self) -> Actor:
        """The caller's actor. Reading this refuses a caller who is not verified."""
        if self.caller.actor is None:
            raise unverified(self.caller)
        return self.caller.actor

    @property
    def worker(self) -> Actor:
        """The actor whom the gates judge, and who holds what is claimed."""
        return self.assignee or self.actor

    @property
    def operator_ids(self) -> set[str]:
        return {operator.id for operator in self.operators}

    def sees(self, item: Item) -> bool:
        """Whether the item is in the caller's scope. If not, it must seem not to exist."""
        return self.state.lies_within(item, self.caller.scope)

    async def item_or_none(self, item_id: str) -> Item | None:
        """For an item that a caller names. One outside its scope is None too."""
        item = await self.state.item_or_none(item_id)
        return item if item and self.sees(item) else None

    async def item(self, item_id: str) -> Item:
        if item := await self.item_or_none(item_id):
            return item
        raise Refusal(await self._why_missing(item_id))

    async def _why_missing(self, item_id: str) -> Obstacle:
        actor = self.caller.actor
        deleted = deletion.deletion_in(await self.state.history(item_id)) if actor else None
        if deleted and deletion.may_learn_of(actor, deleted):
            by = await self.state.actor(deleted.attribution.actor_id)
            return deletion.was_deleted(item_id, deleted, by)
        return not_found("item", item_id)

    async def note(self, note_id: str) -> Note:
        """A note on an item, or a memory. One for the whole workspace lies in no scope."""
        if note := await self.state.note(note_id):
            item_id = note.subject_id
            if await self.item_or_none(item_id) if item_id else self.caller.scope is None:
                return note
        raise Refusal(not_found("memory" if is_memory_id(note_id) else "note", note_id))

    async def actor_called(self, id_or_name: str) -> Actor:
        if actor := await self.state.actor_called(id_or_name):
            return actor
        raise Refusal(not_found("actor", id_or_name))

    @property
    def next_attribution(self) -> Attribution:
        """The attribution of the event that will be logged next."""
        return self.caller.attribution(self.state.workspace.seq + 1, self.state.now)

    def log(
        self,
        kind: EventKind | ImportedKind,
        item_id: str | None = None,
        facts: Mapping[str, Any] | None = None,
        text: Mapping[str, Any] | Seal | None = None,
    ) -> Event:
        """Append an event to the log.

        `facts` are ids, names, numbers and enums, which are hashed as they are. `text` is the
        caller's prose, which a redaction can remove. It must never quote what anyone else wrote.
        """
        if self.is_import:
            facts = {**(facts or {}), "imported": True}
        sealed = text if isinstance(text, Seal) else seal_text(text) if text else None
        encoded, previous = orjson.dumps(facts or {}).decode(), self.state.workspace.head
        event = events.chained(kind, item_id, encoded, sealed, self.next_attribution, previous)
        self.state.events.put(event.seq, event)
        self.state.change_workspace(seq=event.seq, head=event.hash)
        return event


def seal_text(text: Mapping[str, Any]) -> Seal:
    return events.seal(secrets.token_hex(16), text)
