"""The transaction of one batch, which takes the workspace's lock in one of two ways.

A process that made a workspace's last write knows the workspace's stamp. It reads without the lock,
and saves in one statement that locks, and writes only if the stamp is unchanged. Then nothing that
it read can have changed, so the outcome is that of holding the lock throughout, in two round trips
rather than five. If it was overtaken, nothing is written, and the batch runs again, locking first.
"""

from contextlib import AsyncExitStack
from typing import Any

from workseal.engine.storage import Queries
from workseal.graph.database import Database, Transaction
from workseal.graph.write import saving
from workseal.graph.write.saving import Overtaken, Statement
from workseal.records import decoding
from workseal.records.rows import Row
from workseal.rules.workspaces import Workspace


class BatchTransaction:
    """Whatever it has written is rolled back when `stack` closes, unless it has committed."""

    def __init__(self, database: Database, name: str, stack: AsyncExitStack) -> None:
        self.database = database
        self._name = name
        self._stack = stack
        self._transaction: Transaction | None = None
        self._has_written = False
        self.may_have_committed = False

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        if self._transaction is None:
            return await self.database.once(name, **parameters)
        return await self._transaction.rows(name, **parameters)

    async def lock(self, known: Workspace | None, *, creating: bool = False) -> Workspace | None:
        self._transaction = await self._stack.enter_async_context(self.database.transaction())
        if creating:
            await self.rows("workspaces/create", workspace=self._name)
        return await lock(self, self._name, known)

    async def write(self, statements: list[Statement], found: Workspace) -> None:
        """`found` is the workspace that the statements were worked out from."""
        if self._transaction is None:
            locked = await self.lock(found)
            if locked is None or (locked.seq, locked.stamp) != (found.seq, found.stamp):
                raise Overtaken
        await saving.run(statements, self._name, self)
        self._has_written |= bool(statements)

    async def commit(self, statements: list[Statement], found: Workspace) -> None:
        """Even a batch with nothing to write checks the stamp, since its refusals rest on reads."""
        if self._transaction is None and (statement := saving.as_one(statements)):
            self.may_have_committed = True
            await saving.run([statement], self._name, self)
            return
        await self.write(statements, found)
        if self._transaction and self._has_written:
            self.may_have_committed = True
            await self._transaction.commit()


async def lock(transaction: Queries, name: str, known: Workspace | None) -> Workspace | None:
    """Wait for the workspace's write lock. Read the records and the clock only afterwards."""
    fingerprint = known.config_fingerprint if known else None
    for row in await transaction.rows("workspaces/lock", workspace=name, known=fingerprint):
        return decoding.workspace(row["workspace"], known)
    return None
