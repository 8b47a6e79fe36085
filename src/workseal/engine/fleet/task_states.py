"""Writing protected task state."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import ClassVar

import orjson

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.prefetch import Load, Wanted, want, want_all
from workseal.records.kinds import TASK_STATES
from workseal.refusals import Checks, require, too_large
from workseal.rules.documents import dumped
from workseal.rules.events import EventKind
from workseal.rules.fleet import state_checks, state_snapshots, task_states
from workseal.rules.fleet.task_states import Authority, Delta, TaskState
from workseal.rules.trust.actors import Access


@dataclass(frozen=True)
class _WriteState(Command[None]):
    item_id: str
    revision: int | None  # As the caller last read it. None leaves it unchecked and unchanged.
    delta: Delta

    event_kind: ClassVar[EventKind]

    def check(self) -> Checks:
        if fault := state_checks.too_many_parts(self.delta):
            return [fault]
        return state_checks.check_delta(self.delta)

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.item_id) | want(TASK_STATES, self.item_id)

    async def apply(self, change: Change) -> None:
        state, actor, item = change.state, change.actor, await change.item(self.item_id)
        limits = state.workspace.config.state_limits
        require(
            state_checks.only_host(actor)
            if self.access is Access.MAINTAIN
            else state_checks.holder_or_host(actor, item, state.now)
        )
        before = await state.find(TASK_STATES, item.id) or TaskState(item.id)
        require(state_checks.revision_differs(before, self.revision))
        delta = self._delta_for(before, state.name)
        text = dumped(delta, sparse=True)
        if len(orjson.dumps(text)) > limits.size * (2 if delta.snapshot else 1):
            require(too_large("The change", f"{limits.size:,} bytes"))
        require(*state_checks.misfits(before, delta))
        after = task_states.applied(before, delta, change.next_attribution.seq)
        if not text or (delta.receipt and after == before):
            return
        require(state_checks.over_capacity(before, after, limits, actor))
        after = replace(after, revision=before.revision + (self.revision is not None))
        change.log(self.event_kind, item.id, {"revision": after.revision}, text)
        state.put(TASK_STATES, after)

    def _delta_for(self, before: TaskState, workspace: str) -> Delta:
        return self.delta


class UpdateTaskState(_WriteState):
    """A host's change."""

    access = Access.MAINTAIN
    event_kind = EventKind.STATE_UPDATED


@dataclass(frozen=True)
class ProposeTaskState(_WriteState):
    """A holder's notes, which bind nobody. The other parts of the delta are ignored."""

    as_assumption: bool = False

    access = Access.WORK
    event_kind = EventKind.STATE_PROPOSED

    def _delta_for(self, before: TaskState, workspace: str) -> Delta:
        authority = Authority.ASSUMPTION if self.as_assumption else Authority.PROPOSAL
        return Delta(notes=tuple(replace(note, authority=authority) for note in self.delta.notes))


class RecordAction(_WriteState):
    """A holder's receipt for a call of a tool. The other parts of the delta are ignored."""

    access = Access.WORK
    event_kind = EventKind.STATE_RECORDED

    def _delta_for(self, before: TaskState, workspace: str) -> Delta:
        return Delta(receipt=self.delta.receipt)


@dataclass(frozen=True)
class RestoreTaskState(_WriteState):
    """A host goes back to a snapshot. None clears the state."""

    delta: Delta = field(default_factory=Delta)
    snapshot: object = None

    access = Access.MAINTAIN
    event_kind = EventKind.STATE_RESTORED

    def _delta_for(self, before: TaskState, workspace: str) -> Delta:
        return Delta(snapshot=state_snapshots.restored(before, workspace, self.snapshot))


async def require_host_to_escape_notes(
    change: Change, doing: str, item_ids: Collection[str]
) -> None:
    """Only a host may do what frees an item from the host's notes on any of `item_ids`."""
    if not state_checks.is_host(change.actor):
        await change.state.load(want_all(TASK_STATES, item_ids))
        found = filter(None, map(change.state.table(TASK_STATES).get, item_ids))
        require(state_checks.may_escape_notes(change.actor, doing, found))
