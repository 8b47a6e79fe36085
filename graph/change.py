"""What a command is given to make its change with: the batch, its caller and the log."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import orjson

from workseal.graph.facts import Fact, want
from workseal.graph.write.batch import Batch
from workseal.refusals import Obstacle, Refusal, not_found
from workseal.rules import events
from workseal.rules.events import Event, Seal
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.trust.callers import Caller, unverified
from workseal.rules.work import deletion
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Note


@dataclass(frozen=True, slots=True)
class Change:
    graph: Batch
    caller: Caller
    assignee: Actor | None = None  # Set while the caller claims and starts for another.

    @property
    def actor(self) -> Actor:
        """Asking for it refuses a caller who is not verified."""
        if self.caller.actor is None:
            raise unverified(self.caller)
        return self.caller.actor

    @property
    def worker(self) -> Actor:
        """Whom the gates judge, and who holds what is claimed."""
        return self.assignee or self.actor

    def sees(self, item: Item) -> bool:
        """What lies outside the caller's scope doesn't exist for it."""
        return self.graph.lies_within(item, self.caller.scope)

    async def find(self, item_id: str) -> Item | None:
        """Every item that a caller names comes through here."""
        await self.graph.load(want(Fact.ITEM, item_id))
        item = self.graph.items.get(item_id)
        return item if item and self.sees(item) else None

    async def item(self, item_id: str) -> Item:
        if item := await self.find(item_id):
            return item
        raise Refusal(await self._why_missing(item_id))

    async def _why_missing(self, item_id: str) -> Obstacle:
        """A caller with a scope is told of a deletion only if it held the item."""
        actor = self.caller.actor
        deleted = deletion.deletion_in(await self.graph.history(item_id)) if actor else None
        if (
            actor
            and deleted
            and (not actor.scope_id or deleted.detail.get("heldBy") in actor.acts_as)
        ):
            by = await self.graph.actor(deleted.attribution.actor_id)
            return deletion.was_deleted(item_id, deleted, by)
        return not_found("item", item_id)

    async def note(self, note_id: str) -> Note:
        await self.graph.load(want(Fact.NOTE_BY_ID, note_id))
        if (note := self.graph.notes.get(note_id)) and await self.find(note.item_id):
            return note
        raise Refusal(not_found("note", note_id))

    def actor_called(self, id_or_name: str) -> Actor:
        if actor := self.graph.actor_called(id_or_name):
            return actor
        raise Refusal(not_found("actor", id_or_name))

    @property
    def next_attribution(self) -> Attribution:
        """That of the event which will be logged next."""
        return self.caller.attribution(self.graph.workspace.seq + 1, self.graph.now)

    def log(
        self,
        kind: str,
        item_id: str | None = None,
        facts: Mapping[str, Any] | None = None,
        text: Mapping[str, Any] | Seal | None = None,
    ) -> Event:
        """Append an event. `text` is what the caller wrote; it never quotes anyone else."""
        workspace = self.graph.workspace
        sealed = text if isinstance(text, Seal) else seal(text) if text else None
        encoded = orjson.dumps(facts or {}).decode()
        event = events.chained(
            kind, item_id, encoded, sealed, self.next_attribution, workspace.head
        )
        self.graph.events.put(event.seq, event)
        self.graph.workspaces.put(
            workspace.name, replace(workspace, seq=event.seq, head=event.hash)
        )
        return event

    def enrol(self, actor: Actor) -> Actor:
        facts: dict[str, Any] = {
            "id": actor.id,
            "name": actor.name,
            "kind": actor.kind,
            "access": actor.access,
            "maxConcurrentTasks": actor.max_concurrent_tasks,
        }
        limits = {
            "actsFor": actor.parent_id,
            "scope": actor.scope_id,
            "expiresAt": actor.expires_at,
        }
        facts |= {name: value for name, value in limits.items() if value}
        event = self.log("actor.updated" if actor.seq else "actor.enrolled", facts=facts)
        self.graph.actors.put(actor.id, replace(actor, seq=actor.seq or event.seq))
        return self.graph.actors[actor.id]

    async def enrol_operator(self, operator: Actor) -> None:
        """Bring the stored actor into line with the server's settings."""
        if await self.graph.actor(operator.id) == operator:
            return
        if not operator.seq:
            await self.graph.load(want(Fact.ACTOR_NAME, operator.name))
            if self.graph.actors.where("name", operator.name):
                operator = replace(operator, name=f"operator-{operator.id[-8:]}")
        self.enrol(operator)


def seal(text: Mapping[str, Any]) -> Seal:
    return events.seal(secrets.token_hex(16), text)
