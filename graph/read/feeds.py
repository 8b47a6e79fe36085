"""Follows a workspace's log as it grows. It reads the database, so any replica's writes show."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial

from workseal.graph.database import Database
from workseal.graph.read import long_text
from workseal.graph.read.history import placements
from workseal.graph.read.tails import Tail, Watch
from workseal.graph.read.views import View
from workseal.graph.workspaces import Workspaces
from workseal.records import decoding
from workseal.records.rows import plain
from workseal.rules.events import Event
from workseal.rules.interests import Interest
from workseal.rules.trust.attribution import Trust
from workseal.rules.trust.callers import Caller
from workseal.rules.workspaces import Workspace

_AT_ONCE = 500
_RETRY_SECONDS = 0.01


class Feeds:
    """One `Tail` follows each watched workspace, however many watch it."""

    def __init__(self, database: Database, workspaces: Workspaces) -> None:
        self._database = database
        self._workspaces = workspaces
        self._tails: dict[str, Tail] = {}

    @contextmanager
    def watching(self, workspace: Workspace) -> Iterator[Tail]:
        if workspace.name not in self._tails:
            self._tails[workspace.name] = Tail(self._database, self._workspaces, workspace)
        tail = self._tails[workspace.name]
        tail.watchers += 1
        try:
            yield tail
        finally:
            tail.watchers -= 1
            if not tail.watchers:
                self._tails.pop(workspace.name).stop()

    async def follow(
        self,
        workspace: Workspace,
        caller: Caller,
        trust: Trust | None,
        after: int,
        interest: Interest,
        selected: frozenset[str] | None,
    ) -> AsyncGenerator[tuple[View, list[Event]], None]:
        """Yield the log in parts, each with the view that it was read under.

        A part is read only once the last has been taken, and with the caller's access at that time.
        So nothing piles up behind a slow reader, and a revoked one gets no more.
        """
        with self.watching(workspace) as tail:
            while True:
                checked = tail.seq
                access = await self._workspaces.access_of(workspace.name, caller)
                level = trust or access.workspace.default_trust
                now = datetime.now(UTC)
                view = View(
                    self._database, access.workspace, access.caller, level, now, selected=selected
                )
                # It reads no event that is newer than that access.
                count = min(_AT_ONCE, max(0, access.workspace.seq - after))
                last, events = await _next_events(view, after, count, interest)
                if last <= after < checked:  # The last commit doesn't yet show whole.
                    await asyncio.sleep(_RETRY_SECONDS)
                after = max(after, last)
                yield view, events
                after = await tail.until_concerned(Watch(caller, access, checked, interest, after))


async def last_whole(view: View) -> int:
    """The newest event of the last commit that is wholly visible to readers."""
    return (await _next_events(view, view.workspace.seq, 0, Interest()))[0]


async def _next_events(
    view: View, after: int, limit: int, interest: Interest
) -> tuple[int, list[Event]]:
    """It stops early where the events have much text."""
    is_mail = interest.item_id is not None or interest.channel_id is not None
    no_text = not (is_mail or view.selects(long_text.OF_EVENTS))
    read = partial(view.rows, "events/feed", after=after, no_text=no_text, **plain(interest))
    [row] = await read(limit=limit, longest=long_text.PAGE // _AT_ONCE)
    if long_text.lacks_text(rows := [{"record": event} for event in row["events"]]):
        end = row["events"][long_text.fitting(rows) - 1]["attribution"]["seq"]
        [row] = await read(limit=end - after)
    events = [decoding.event(event) for event in row["events"]]
    return row["last"], await _within(view, events, interest)


async def _within(view: View, events: list[Event], interest: Interest) -> list[Event]:
    if not (tops := interest.tops(view.caller.scope)):
        return events
    places = await placements(view, (event.item_id for event in events if event.item_id))
    return [e for e in events if interest.lies_within(e.item_id, e.seq, tops, places)]
