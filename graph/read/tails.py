"""Watches the end of one workspace's log, and wakes only those whom the new events concern.

Its queries are the same however many sleep. It gives nobody an event: whoever it wakes reads the
log through a view of its own, so waking one too many is only a waste.
"""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from workseal.graph.database import FAILURES, Database
from workseal.graph.read.history import placements
from workseal.graph.workspaces import CallerAccess, Workspaces
from workseal.records import decoding
from workseal.records.rows import Row
from workseal.refusals import Refusal, require
from workseal.rules.events import EventKind, kinds_about
from workseal.rules.interests import Interest, Outline
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, admit
from workseal.rules.workspaces import Workspace, still_changing

_POLL_SECONDS = 0.1
_MOST_OUTLINED = 5_000  # If the log has grown by more, everyone is woken.

_OF_ACTORS = frozenset(kinds_about("actor"))
# These can take a delegate's scope out of that of an actor above it.
_OF_THE_TREE = frozenset(
    (
        *(EventKind.ITEM_UPDATED, EventKind.ITEM_RESTORED),
        *(EventKind.ITEM_DELETED, EventKind.ITEM_UNDELETED),
    )
)
_OF_ACCESS = _OF_ACTORS | _OF_THE_TREE | {EventKind.WORKSPACE_CONFIGURED}


@dataclass(frozen=True, slots=True, eq=False)
class Watch:
    """A wait for a change in the caller's access, or for an event of `interest` after `after`."""

    caller: Caller  # As its proof gave it.
    access: CallerAccess
    checked: int  # That access was read after this event.
    interest: Interest | None = None
    after: int = 0


class Tail:
    def __init__(self, database: Database, workspaces: Workspaces, workspace: Workspace) -> None:
        self._database, self._workspaces, self._name = database, workspaces, workspace.name
        self.watchers = 0
        self.seq = workspace.seq  # It has looked at the log up to here.
        self._access_seq = workspace.seq  # The last event that may have changed anyone's access.
        self._asleep: dict[Watch, asyncio.Future[int]] = {}
        self._task = asyncio.create_task(self._poll())

    def stop(self) -> None:
        self._task.cancel()

    async def until_concerned(self, watch: Watch) -> int:
        """Returns the event after which to read on: none up to it was of interest."""
        if watch.checked < self._access_seq or (watch.interest and watch.after < self.seq):
            return watch.after
        self._asleep[watch] = asyncio.get_running_loop().create_future()
        try:
            return await self._asleep[watch]
        finally:
            del self._asleep[watch]

    async def rows(self, query: str, /, **parameters: Any) -> list[Row]:
        return await self._database.rows(query, workspace=self._name, **parameters)

    async def _poll(self) -> None:
        while True:
            try:
                with suppress(Refusal, *FAILURES):  # Subscribers outlast an outage.
                    await self._look()
            except Exception as fault:  # Nobody may sleep on behind a tail that doesn't work.
                for waking in self._asleep.values():
                    if not waking.done():
                        waking.set_exception(fault)
            await asyncio.sleep(_POLL_SECONDS)

    async def _look(self) -> None:
        if not any(row["seq"] > self.seq for row in await self.rows("workspaces/head")):
            return
        workspace = (await self._workspaces.access_of(self._name, Caller(Verdict.ABSENT))).workspace
        require(still_changing(workspace))  # The tail stays put while the workspace is closed.
        if workspace.seq - self.seq > _MOST_OUTLINED:
            self._access_seq = workspace.seq
            self._advance(workspace.seq, spared=())
            return
        [row] = await self.rows("events/outline", after=self.seq, high=workspace.seq)
        if row["last"] <= self.seq:  # The last commit doesn't yet show whole.
            return
        events, watches = [Outline(*event) for event in row["events"]], list(self._asleep)
        kinds = {event.kind for event in events}
        spared = set(watches) - await self._interested(watches, events)
        if EventKind.WORKSPACE_CONFIGURED in kinds:
            spared.clear()
        spared -= await self._with_changed_access(spared, kinds)
        self._access_seq = self._access_seq if kinds.isdisjoint(_OF_ACCESS) else row["last"]
        self._advance(row["last"], spared)

    def _advance(self, seq: int, spared: Collection[Watch]) -> None:
        """Wake the rest, with any that fell asleep while it was looking."""
        for watch, waking in self._asleep.items():
            if watch not in spared and not waking.done():
                waking.set_result(max(watch.after, self.seq))
        self.seq = seq

    async def _interested(self, watches: Sequence[Watch], events: Sequence[Outline]) -> set[Watch]:
        found, confined = set[Watch](), []
        for watch in watches:
            if (interest := watch.interest) is None:
                continue
            asked = [e for e in events if e.seq > watch.after and interest.asks_for(e)]
            if tops := interest.tops(watch.access.caller.scope):
                confined.append((watch, interest, tops, asked))
            elif asked:
                found.add(watch)
        ids = {event.item_id for *_, asked in confined for event in asked if event.item_id}
        places = await placements(self, ids)
        return found | {
            watch
            for watch, interest, tops, asked in confined
            if any(interest.lies_within(e.item_id, e.seq, tops, places) for e in asked)
        }

    async def _with_changed_access(self, watches: set[Watch], kinds: set[str]) -> set[Watch]:
        """Read again the actors that events of these kinds may have changed, and compare."""
        if kinds.isdisjoint(_OF_ACTORS):
            has_moves = not kinds.isdisjoint(_OF_THE_TREE)
            watches = {watch for watch in watches if has_moves and _has_outer_scope(watch)}
        if not (ids := {watch.caller.subject for watch in watches} - {None}):
            return set()
        now = datetime.now(UTC)
        rows = await self.rows("actors/by_id", keys=list(ids), now=now.isoformat())
        actors = {row["key"]: decoding.actor(row["record"]) for row in rows}
        return {
            watch
            for watch in watches
            if admit(watch.caller, actors.get(watch.caller.subject), now) != watch.access.caller
        }


def _has_outer_scope(watch: Watch) -> bool:
    actor = watch.access.caller.actor
    return actor is not None and bool(actor.outer_scope_ids)
