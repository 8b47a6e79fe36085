"""Everything that one server process keeps for its database."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from workseal.graph.database import Database
from workseal.graph.migrations import migrate
from workseal.graph.queries import assuming, query
from workseal.graph.read.analytics import Analytics
from workseal.graph.read.feeds import Feeds
from workseal.graph.workspaces import Workspaces
from workseal.graph.write.writer import Writer

# The queries of an agent's loop. Planning all the rest too would take a cold JVM a minute of CPU.
_READS = ("ready/page", "items/by_id")
_UNLOCKED = (
    "workspaces/standing",
    "workspaces/lock",
    "write/load",
    "write/load_more",
    "write/save",
)
_LOCKED = ("workspaces/found", "items/create", "items/move", "dependencies/create")


class Store:
    def __init__(self, database: Database, analytics: Analytics) -> None:
        self.database = database
        self.analytics = analytics
        self.whole_reads = asyncio.Semaphore(2)  # Each holds a workspace's open items in memory.
        self.workspaces = Workspaces(database)
        self.feeds = Feeds(database, self.workspaces)
        self.writer = Writer(database, self.workspaces)
        self._chores: dict[str, asyncio.Task[None]] = {}

    async def open(self) -> None:
        await migrate(self.database)
        await self.database.rehearse([*map(assuming, _READS), *map(query, _UNLOCKED)])
        # Neo4j keeps a second plan for a transaction that has changed something.
        await self.database.rehearse(map(query, _LOCKED))

    async def sweep(self) -> None:
        """Forget expired receipts, a few at a time."""
        while (await self.database.rows("receipts/sweep"))[0]["swept"]:
            pass

    def chore(self, name: str, work: Callable[[], Coroutine[Any, Any, None]]) -> asyncio.Task[None]:
        """Start work that outlasts its request, unless work of this name is still running."""
        if name not in self._chores or self._chores[name].done():
            self._chores[name] = asyncio.create_task(work())
        return self._chores[name]

    async def close(self) -> None:
        for chore in self._chores.values():
            chore.cancel()
        await self.writer.finish()
        await self.analytics.close()
        await self.database.close()
