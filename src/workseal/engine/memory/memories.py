"""Remembering, forgetting and pinning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from workseal.engine.change import Change
from workseal.engine.code.steps import witness_of
from workseal.engine.command import Command, Services
from workseal.engine.memory.marks import mark, require_may_retire
from workseal.engine.prefetch import Load, Wanted, want, want_all
from workseal.engine.work.notes import add_note, refuse_tombstoned
from workseal.refusals import Checks, Refusal, not_found, require
from workseal.rules import values
from workseal.rules.code.witnesses import must_be
from workseal.rules.config.model import Approval
from workseal.rules.events import EventKind
from workseal.rules.memory import memories
from workseal.rules.memory.memories import Memory
from workseal.rules.trust import reviews
from workseal.rules.trust.actors import Access, ActorKind, confined
from workseal.rules.work import items, notes, overlaps


@dataclass(frozen=True)
class Remember(Command[str]):
    """Returns the memory's id."""

    body: str
    key: str | None = None
    paths: Sequence[str] = ()
    under: str | None = None
    signature: str | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    public_key: str | None = None  # `prepare` sets it to the key that made the signature.

    access = Access.WORK

    def check(self) -> Checks:
        return [
            *memories.check_memory("input.", self.key, self.body, self.paths),
            notes.check_window("input.", self.valid_from, self.valid_until),
        ]

    async def prepare(self, services: Services) -> Self:
        if self.signature is None:
            return self
        shelf = memories.shelf(self.under)
        key = await services.check_signature(self.signature, shelf, self.key, self.body)
        return replace(self, public_key=key)

    def prefetch(self) -> Wanted:
        earlier = None if self.key is None else (memories.shelf(self.under), self.key)
        return want(Load.ITEM, self.under) | want(Load.NOTE, earlier)

    async def apply(self, change: Change) -> str:
        if self.under is None:
            require(confined(change.actor, "A memory for the whole workspace, with no `under`,"))
        elif not (await change.item(self.under)).trusted:
            raise Refusal(items.withheld(self.under))
        require(notes.already_expired(self.key, self.valid_until, change.state.now))
        await refuse_tombstoned(change, memories.shelf(self.under), self.body)
        is_person = (await witness_of(change)).counts_as(ActorKind.PERSON)
        memory = await write_memory(
            change,
            self.under,
            self.key,
            self.body,
            paths=tuple(dict.fromkeys(map(overlaps.normalised, self.paths))),
            learnt_on=await _held_item(change),
            by_person=is_person and change.actor.has(Access.MAINTAIN),
            signature=self.signature,
            public_key=self.public_key,
            valid_from=self.valid_from,
            valid_until=self.valid_until,
        )
        return memory.id


@dataclass(frozen=True)
class Forget(Command[None]):
    id: str
    reason: str

    access = Access.WORK

    def check(self) -> Checks:
        return [values.reason(self.reason)]

    def prefetch(self) -> Wanted:
        return want(Load.NOTE_BY_ID, self.id)

    async def apply(self, change: Change) -> None:
        memory = await memory_called(change, self.id)
        require(None if memory.attribution.trusted else items.withheld(self.id))
        require(memories.is_retired(memory))
        await require_may_retire(change, memory.id, "Forgetting")
        await mark(change, memory, EventKind.NOTE_FORGOTTEN, self.reason)


@dataclass(frozen=True)
class PinMemory(Command[None]):
    id: str
    pinned: bool = True

    access = Access.MAINTAIN
    runs_alone = True  # It counts the pins in the database, and would miss those of its batch.

    async def apply(self, change: Change) -> None:
        memory = await memory_called(change, self.id)
        require(confined(change.actor, "Pinning a memory"))
        if self.pinned == bool(memory.pinned_seq):
            return
        if self.pinned:
            pinned = [row["id"] for row in await change.state.storage.rows("memories/pinned")]
            require(None if memory.attribution.trusted else items.withheld(self.id))
            require(memories.is_retired(memory), memories.no_room_to_pin(pinned))
            await _require_may_approve(change, memory)
        await mark(change, memory, EventKind.NOTE_PINNED, pinned=self.pinned)


async def write_memory(
    change: Change, under: str | None, key: str | None, body: str, **more: Any
) -> Memory:
    """`more` holds other fields of the `Memory`. It keeps the pin of one that it supersedes."""
    shelf, earlier, was_pinned = memories.shelf(under), None, False
    if key is not None:
        await change.state.load(want(Load.NOTE, (shelf, key)))
        if earlier := change.state.current_notes.get((shelf, key)):
            await require_may_retire(change, earlier.id, "Superseding")
            old = await memory_called(change, earlier.id)
            was_pinned = bool(old.pinned_seq) and not memories.is_retired(old)
    memory = add_note(change, Memory, shelf, key, body, earlier, **more)
    awaits = memories.awaits_approval(memory, change.state.workspace.config.memory_approval)
    if was_pinned and not awaits and change.caller.scope is None:
        await mark(change, memory, EventKind.NOTE_PINNED, pinned=True)
    return memory


async def memory_called(change: Change, memory_id: str) -> Memory:
    found = await change.note(memory_id) if memories.is_memory_id(memory_id) else None
    if isinstance(found, Memory):
        return found
    raise Refusal(not_found("memory", memory_id))


async def _require_may_approve(change: Change, memory: Memory) -> None:
    """A pin puts a memory in briefings, so it must not be a way around approval."""
    approval = change.state.workspace.config.memory_approval
    if memories.awaits_approval(memory, approval):
        require(reviews.may_review(memory, change.actor))
        if approval is Approval.PERSON:
            doing = f"Pinning {memory.id}, which awaits approval,"
            require(must_be(await witness_of(change), ActorKind.PERSON, doing))


async def _held_item(change: Change) -> str | None:
    """The newest item that the caller holds, or that the actor it acts for does."""
    state, actor_ids = change.state, change.actor.acts_as
    await state.load(want_all(Load.OPEN_CLAIMS, actor_ids))
    held = (item for each in actor_ids for item in state.items.where(Load.OPEN_CLAIMS, each))
    claims = filter(None, (item.live_claim(state.now) for item in held if change.sees(item)))
    newest = max(claims, key=lambda claim: claim.seq, default=None)
    return newest.item_id if newest else None
