"""Everything that one server process keeps for its database."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, suppress
from typing import Protocol, TypeVar

from workseal.engine.jobs import Applied, Job
from workseal.engine.upkeep import Upkeep
from workseal.graph.database import FAILURES, Database
from workseal.graph.migrations import migrate, newest_format, stored_format
from workseal.graph.queries import assuming, query
from workseal.graph.read.analytics import Analytics
from workseal.graph.read.feeds import Feeds
from workseal.graph.read.sharing import SharedLookups
from workseal.graph.records import tracking
from workseal.graph.waiting import Waiting
from workseal.graph.workspaces import Workspaces
from workseal.graph.write.writer import Observer, Writer
from workseal.rules.trust.actors import Actor
from workseal.text.meaning import Model

R = TypeVar("R")

WHOLE_READS = 2  # At once. Each holds a workspace's open items in memory.

# The queries of an agent's loop, in the order in which it needs them. Planning all the rest too
# would take a cold JVM a minute of CPU.
_AHEAD = (
    assuming("ready/page"),
    *map(query, ("workspaces/lock", "write/load", "write/save", "ready/page")),
    assuming("items/with_extras"),
    *map(query, ("briefings/surroundings", "briefings/lessons")),
    *map(query, ("write/load_more", "write/save_more", "ranking/by_words")),
)


class Writes(Protocol):
    """The `Writer`, or in a front process what takes each job to it."""

    refusal_cause: str | None

    async def write(
        self, workspace: str, job: Job[R], gone: asyncio.Future[None] | None = None
    ) -> Applied[R]: ...

    def longest_wait(self) -> float: ...

    def count_waiting(self) -> int: ...

    async def finish(self) -> None: ...


class Store:
    def __init__(
        self,
        database: Database,
        analytics: Analytics,
        operators: Sequence[Actor],
        observer: Observer,
    ) -> None:
        self.database = database
        self.analytics = analytics
        self.model: Model | None = None  # For embeddings, once it is loaded.
        self.whole_reads: AbstractAsyncContextManager[None] = asyncio.Semaphore(WHOLE_READS)
        self.workspaces = Workspaces(database)
        self.shared_lookups = SharedLookups()
        self.feeds = Feeds(database, self.workspaces)
        self.writer: Writes = Writer(database, self.workspaces, operators, observer)
        self.waiting = Waiting(database, self.workspaces, operators, observer.fault)
        self.upkeep = Upkeep(self.writer.write, database, operators)
        self._planning: asyncio.Task[None] | None = None

    async def open(self) -> None:
        """Migrate the data, and begin to plan the common queries once their indexes exist."""
        stored = await stored_format(self.database)
        if stored == newest_format():
            self._begin_planning()
        await migrate(self.database, stored)
        self._begin_planning()

    def _begin_planning(self) -> None:
        if self._planning is None:
            self._planning = asyncio.create_task(self.plan_ahead())

    async def plan_ahead(self) -> None:
        """Have Neo4j make the common plans, or renew those that are stale.

        Requests are served meanwhile. One that comes first waits only for its own plans.
        """
        with suppress(*FAILURES):  # Then each is planned when it is needed.
            for statement in _AHEAD:
                await self.database.plan(statement)

    async def sweep(self) -> None:
        """Forget expired receipts, and what dead requests have left, a few at a time."""
        while (await self.database.rows("receipts/sweep"))[0]["swept"]:
            pass
        await tracking.end_dead_exports(self.database)
        while await self.database.rows("parts/sweep"):
            pass

    async def close(self) -> None:
        self.upkeep.stop()
        if self._planning:
            self._planning.cancel()
        await self.writer.finish()
        await self.analytics.close()
        await self.database.close()
