"""Does a change's actions: at once if they are few, and otherwise a part at a time.

A large change is accepted by one small transaction, which closes the workspace. Its actions were
stored before that, so from then on it can only be finished, by this server or by any other. The
workspace is opened in a transaction of its own, after the last action, because a reader can see
half of a commit.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import orjson

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.derived.follow_up import follow_up
from workseal.engine.large import parts
from workseal.engine.large.actions import Action, Actions, do
from workseal.engine.large.chunks import AT_ONCE
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.working_set import WorkingSet
from workseal.rules.large_changes import Author, LargeChange, ProgressKind
from workseal.rules.trust.actors import Access
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller
from workseal.rules.work import readiness

_MOST_IN_ONE_TRANSACTION = 1_000
_BYTES_IN_ONE_TRANSACTION = 4 * 2**20


async def carry_out(change: Change, kind: ProgressKind, actions: Actions) -> None:
    """The command that calls this must run alone, and change no item afterwards."""
    if len(actions) <= _MOST_IN_ONE_TRANSACTION and actions.size <= _BYTES_IN_ONE_TRANSACTION:
        await do(change, [action for part in actions.parts() for action in orjson.loads(part)])
        return
    large = await _with_more(change.state, _begun(change, kind), actions)
    change.state.change_workspace(large_change=large, last_large_id=large.id)


@contextmanager
def putting_off_large_trees(change: Change) -> Iterator[None]:
    """Leave the readiness of any large tree that a command affects to a large change."""
    state = change.state
    state.unplaced = {}
    try:
        yield
        if state.unplaced:
            large = state.workspace.large_change or _begun(change, ProgressKind.REQUEUING)
            large = replace(large, unplaced=tuple(state.unplaced))
            state.change_workspace(large_change=large, last_large_id=large.id)
    finally:
        state.unplaced = None


def _begun(change: Change, kind: ProgressKind) -> LargeChange:
    by, now = change.caller, change.state.now
    author = Author(by.actor_id or "", by.reason, by.verifier, by.binding, by.stale_key_seconds)
    return LargeChange(id=secrets.token_hex(8), kind=kind, author=author, at=now, parts=0, total=0)


@dataclass(frozen=True)
class ContinueLargeChange(Command[None]):
    """Do the next actions of the workspace's large change, if it is the one with this id."""

    id: str | None
    most: int = AT_ONCE

    access = Access.OWN
    runs_alone = True
    runs_during_withdrawal = True
    finishes_large_change = True

    async def apply(self, change: Change) -> None:
        state = change.state
        if (large := state.workspace.large_change) is None or large.id != self.id:
            return
        if large.part < large.parts:
            state.change_workspace(large_change=await self._do_next(change, large))
        elif large.unplaced:
            placings = Actions()
            await placings.extend(map(PlaceInQueue, await state.ids_below(large.unplaced)))
            large = await _with_more(state, replace(large, unplaced=()), placings)
            state.change_workspace(large_change=large)
        else:
            state.change_workspace(large_change=None)

    async def _do_next(self, change: Change, large: LargeChange) -> LargeChange:
        state, first_seq = change.state, change.state.workspace.seq + 1
        [part] = await parts.read(state.storage, state.name, large.id, large.part, large.part)
        due = part[large.offset : large.offset + self.most]
        state.now, state.unplaced = large.at, dict.fromkeys(large.unplaced)
        change = replace(change, caller=await _caller(state, large.author))
        await do(change, due)
        await follow_up(change, first_seq)

        offset = large.offset + len(due)
        large = replace(large, done=large.done + len(due), unplaced=tuple(state.unplaced))
        if offset < len(part):
            return replace(large, offset=offset)
        return replace(large, part=large.part + 1, offset=0)


@dataclass(frozen=True)
class PlaceInQueue(Action):
    """Work out an item's readiness anew, since what it inherits may have changed."""

    id: str

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.id)

    async def apply(self, change: Change) -> None:
        state, item = change.state, change.state.items[self.id]
        blockage = readiness.blockage_of(item, state.inherited.above(item))
        if (placed := readiness.placed(item, blockage)) is not item:
            state.items.put(item.id, placed)


async def _with_more(state: WorkingSet, large: LargeChange, actions: Actions) -> LargeChange:
    """Store these actions as the change's next parts. They are committed at once."""
    count = large.parts
    for part in actions.parts():
        await parts.save(state.storage, large.id, count, part)
        count += 1
    return replace(large, parts=count, total=large.total + len(actions))


async def _caller(state: WorkingSet, author: Author) -> Caller:
    return Caller(
        Verdict.VERIFIED,
        author.actor_id,
        author.reason,
        author.verifier,
        author.binding,
        stale_key_seconds=author.stale_key_seconds,
        actor=await state.actor(author.actor_id),
    )
