"""Follows a workspace's log as it grows. It reads the database, so any replica's writes show."""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from workseal.graph.database import FAILURES, Database
from workseal.graph.read.history import placements
from workseal.graph.read.views import View
from workseal.graph.workspaces import Workspaces
from workseal.records import decoding
from workseal.records.rows import plain
from workseal.refusals import Refusal
from workseal.rules.events import Event
from workseal.rules.trust.attribution import Trust
from workseal.rules.trust.callers import Caller

_AT_ONCE = 500
_POLL_SECONDS = 0.1


@dataclass(frozen=True, slots=True)
class Interest:
    kinds: Sequence[str] | None = None
    under: str | None = None
    item_id: str | None = None
    channel_id: str | None = None


@dataclass(slots=True)
class Head:
    """The newest event of one workspace, as last seen."""

    seq: int = 0
    watchers: int = 0
    moved: asyncio.Condition = field(default_factory=asyncio.Condition)

    async def beyond(self, seq: int) -> int:
        async with self.moved:
            await self.moved.wait_for(lambda: self.seq > seq)
            return self.seq


class Feeds:
    """One small query polls each watched workspace, however many watch it."""

    def __init__(self, database: Database, workspaces: Workspaces) -> None:
        self._database = database
        self._workspaces = workspaces
        self._heads: dict[str, tuple[Head, asyncio.Task[None]]] = {}

    @contextmanager
    def watching(self, workspace: str) -> Iterator[Head]:
        if workspace not in self._heads:
            head = Head()
            self._heads[workspace] = head, asyncio.create_task(self._poll(workspace, head))
        head, poller = self._heads[workspace]
        head.watchers += 1
        try:
            yield head
        finally:
            head.watchers -= 1
            if not head.watchers:
                poller.cancel()
                del self._heads[workspace]

    async def follow(
        self, name: str, caller: Caller, trust: Trust | None, after: int, interest: Interest
    ) -> AsyncGenerator[tuple[View, list[Event]], None]:
        """Yield the log in parts, each with the view that it was read under.

        A part is read only once the last has been taken, and with the caller's access at that time.
        So nothing piles up behind a slow reader, and a revoked one gets no more.
        """
        with self.watching(name) as head:
            while True:
                await head.beyond(after)
                access = await self._workspaces.access_of(name, caller)
                level = trust or access.workspace.default_trust
                view = View(
                    self._database, access.workspace, access.caller, level, datetime.now(UTC)
                )
                last, events = await _next_events(view, after, _AT_ONCE, interest)
                if last <= after:  # The last commit doesn't yet show whole.
                    await asyncio.sleep(_POLL_SECONDS / 10)
                after = max(after, last)
                yield view, events

    async def _poll(self, workspace: str, head: Head) -> None:
        while True:
            with suppress(Refusal, *FAILURES):  # Subscribers outlast an outage.
                for row in await self._database.rows("workspaces/head", workspace=workspace):
                    async with head.moved:
                        head.seq = row["seq"]
                        head.moved.notify_all()
            await asyncio.sleep(_POLL_SECONDS)


async def last_whole(view: View) -> int:
    """The newest event of the last commit that is wholly visible to readers."""
    return (await _next_events(view, view.workspace.seq, 0, Interest()))[0]


async def _next_events(
    view: View, after: int, limit: int, interest: Interest
) -> tuple[int, list[Event]]:
    [row] = await view.rows("events/feed", after=after, limit=limit, **plain(interest))
    events = [decoding.event(event) for event in row["events"]]
    return row["last"], await _within(view, events, interest)


async def _within(view: View, events: list[Event], interest: Interest) -> list[Event]:
    """Keep the events whose item lay, at the time, in the caller's scope and in the tree watched.

    Of those about no item, only a channel's messages are kept.
    """
    tops = [top for top in (view.caller.scope, interest.under) if top is not None]
    if not tops:
        return events
    places = await placements(view, (event.item_id for event in events if event.item_id))

    def belongs(event: Event) -> bool:
        if event.item_id is None:
            return interest.channel_id is not None
        return places.was_within(event.item_id, event.seq, tops)

    return list(filter(belongs, events))
