"""Everything that one server process keeps for its database."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Protocol, TypeVar

from workseal.engine.jobs import Applied, Job
from workseal.engine.trust.upkeep import Upkeep
from workseal.graph.database import Database
from workseal.graph.migrations import migrate
from workseal.graph.queries import assuming, query
from workseal.graph.read.analytics import Analytics
from workseal.graph.read.feeds import Feeds
from workseal.graph.read.sharing import SharedLookups
from workseal.graph.waiting import Waiting
from workseal.graph.workspaces import Workspaces
from workseal.graph.write.writer import Observer, Writer
from workseal.rules.trust.actors import Actor
from workseal.text.meaning import Model

R = TypeVar("R")

WHOLE_READS = 2  # At once. Each holds a workspace's open items in memory.

# The queries of an agent's loop. Planning all the rest too would take a cold JVM a minute of CPU.
_READS = ("ready/page", "items/by_id")
_UNLOCKED = (
    "workspaces/caller_access",
    "workspaces/lock",
    "write/load",
    "write/load_more",
    "write/save",
)
_LOCKED = ("workspaces/create", "items/create", "items/move", "dependencies/create")


class Writes(Protocol):
    """The `Writer`, or in a front process what takes each job to it."""

    refusal_cause: str | None

    async def write(self, workspace: str, job: Job[R]) -> Applied[R]: ...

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

    async def open(self) -> None:
        await migrate(self.database)
        await self.database.warm_up([*map(assuming, _READS), *map(query, _UNLOCKED)])
        # Neo4j keeps a second plan for a transaction that has changed something.
        await self.database.warm_up(map(query, _LOCKED))

    async def sweep(self) -> None:
        """Forget expired receipts, a few at a time."""
        while (await self.database.rows("receipts/sweep"))[0]["swept"]:
            pass

    async def close(self) -> None:
        self.upkeep.stop()
        await self.writer.finish()
        await self.analytics.close()
        await self.database.close()
