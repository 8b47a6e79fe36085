"""The connection to Neo4j: transactions, and what its failures mean."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, nullcontext, suppress
from itertools import count
from typing import Any

import neo4j
from neo4j.exceptions import (
    AuthError,
    DriverError,
    Neo4jError,
    TransientError,
)

from workseal.graph.queries import query, without_replanning
from workseal.records.rows import Row
from workseal.refusals import Refusal, too_large, unavailable

FAILURES = (DriverError, Neo4jError, OSError)
PATIENCE_SECONDS = 600  # For any one statement.
BEAT_SECONDS = 3
_PLANNING_SECONDS = 5
_ROWS_AT_ONCE = 200

_HALTS = (
    "Neo.DatabaseError.Transaction.TransactionStartFailed",
    "Neo.DatabaseError.Transaction.TransactionLogError",
)
# Neo4j blames the client for these, though the same request can succeed a moment later: its
# transaction was ended from outside, or a cluster is between leaders.
_PASSING = ("Terminated", "TimedOut", "LockClientStopped", ".Cluster.", ".Routing.")


class Transaction:
    def __init__(self, transaction: neo4j.AsyncTransaction, as_planned: Mapping[str, str]) -> None:
        self._transaction = transaction
        self._as_planned = as_planned
        self._in_use = asyncio.Lock()

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.run(query(name), parameters)

    async def run(self, statement: str, parameters: Row) -> list[Row]:
        statement = self._as_planned.get(statement, statement)
        async with asyncio.timeout(PATIENCE_SECONDS), self._in_use:
            return await _fetch(await self._transaction.run(statement, {"p": parameters}))

    async def stream(self, name: str, /, **parameters: Any) -> AsyncIterator[neo4j.Record]:
        async for record in await self._transaction.run(query(name), {"p": parameters}):
            yield record

    async def commit(self) -> None:
        async with asyncio.timeout(PATIENCE_SECONDS), self._in_use:
            await self._transaction.commit()

    @asynccontextmanager
    async def beating(self) -> AsyncIterator[None]:
        """Show that this process is alive, so that no other ends its transaction as frozen."""
        heart = asyncio.create_task(self._beat())
        try:
            yield
        finally:
            async with self._in_use:  # To cancel a statement would close its connection.
                heart.cancel()

    async def _beat(self) -> None:
        with suppress(*FAILURES):  # The next statement fails too.
            for beat in count(1):
                await asyncio.sleep(BEAT_SECONDS)
                await self.rows("locks/beat", beat=beat)


class Database:
    """Reads go to the leader, as writes do, so that no replica can answer from the past."""

    def __init__(self, uri: str, user: str, password: str, name: str) -> None:
        self._name = name
        self._driver = connect(uri, user, password, connections=64)
        self._first_runs: dict[str, asyncio.Event] = {}  # By statement. Each is set once it ends.
        self._as_planned: dict[str, str] = {}  # What to send for each that `plan` has had.

    async def close(self) -> None:
        await self._driver.close()

    async def rows(self, name: str, /, **parameters: Any) -> list[Row]:
        return await self.read(query(name), parameters)

    async def read(self, statement: str, parameters: Row) -> list[Row]:
        """Run one query that is safe to repeat. An outage is a refusal, never an empty list."""
        with failures_as_refusals():
            try:
                return await self.run(statement, parameters)
            except FAILURES as failure:  # A pooled connection may have died with an earlier server.
                if not is_transient(failure):
                    raise
            return await self.run(statement, parameters)

    async def once(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run one query as a transaction of its own. If that fails, it may still have committed."""
        return await self.run(query(name), parameters)

    async def run(self, statement: str, parameters: Row | None = None) -> list[Row]:
        """Run a statement as a transaction of its own.

        Neo4j would plan a new statement once for each concurrent caller. So the others wait for
        its first run, for a few seconds at most.
        """
        if (first := self._first_runs.get(statement)) is None:
            first = self._first_runs[statement] = asyncio.Event()
            try:
                return await self._run(statement, parameters)
            finally:
                first.set()
        if not first.is_set():
            with suppress(TimeoutError):  # The first run may be waiting for a lock.
                await asyncio.wait_for(first.wait(), _PLANNING_SECONDS)
        return await self._run(self._as_planned.get(statement, statement), parameters)

    async def _run(self, statement: str, parameters: Row | None) -> list[Row]:
        session = self._driver.session(database=self._name, fetch_size=-1)
        async with asyncio.timeout(PATIENCE_SECONDS), session:
            return await _fetch(await session.run(statement, {"p": parameters or {}}))

    async def plan(self, statement: str) -> None:
        """Run a query on no data, so that Neo4j plans it before a caller needs it.

        Neo4j plans it again, for seconds, whenever the graph's counts have changed much. From now
        on only this method lets it do so, and callers use the plan that there is.
        """
        no_data = {"workspace": "", "limit": 0}
        if statement in self._as_planned:
            await self._run(statement, no_data)
            return
        await self.run(statement, no_data)
        await self._run(as_planned := without_replanning(statement), no_data)  # To have it parsed.
        self._as_planned[statement] = as_planned

    @asynccontextmanager
    async def transaction(self, *, streaming: bool = False) -> AsyncIterator[Transaction]:
        """Rolled back unless committed. One that is `streaming` must take no lock."""
        session = self._driver.session(database=self._name, fetch_size=100 if streaming else -1)
        try:
            begun = await session.begin_transaction({"workseal": 0})
            transaction = Transaction(begun, self._as_planned)
            async with nullcontext() if streaming else transaction.beating():
                yield transaction
        finally:
            with suppress(*FAILURES):
                await session.close()


def connect(uri: str, user: str, password: str, *, connections: int) -> neo4j.AsyncDriver:
    return neo4j.AsyncGraphDatabase.driver(
        uri,
        auth=(user, password),
        connection_timeout=3,
        connection_acquisition_timeout=10,
        max_connection_pool_size=connections,
        notifications_min_severity="OFF",
        telemetry_disabled=True,
    )


def is_transient(failure: Exception) -> bool:
    """Whether the same request might succeed later, since the fault is in the database's state."""
    if is_oversized(failure):
        return False
    if isinstance(failure, Neo4jError) and not is_halt(failure):
        passes = any(part in (failure.code or "") for part in _PASSING)
        return isinstance(failure, TransientError | AuthError) or failure.is_retryable() or passes
    return True


def is_disconnection(failure: Exception) -> bool:
    return not isinstance(failure, Neo4jError)


def is_halt(failure: Exception | None) -> bool:
    """Neo4j failed to write its files, and refuses everything until it is started again."""
    return isinstance(failure, Neo4jError) and failure.code in _HALTS


def is_oversized(failure: Exception) -> bool:
    """The transaction needed more memory than it may have. Neo4j calls that transient."""
    return isinstance(failure, Neo4jError) and "db.memory.transaction.max" in str(failure.message)


def _is_out_of_shared_memory(failure: Exception) -> bool:
    """All transactions together needed too much. Another may be at fault, so it is retried."""
    limit = ".memory.transaction.total.max"
    return isinstance(failure, Neo4jError) and limit in str(failure.message)


def refusal_for(failure: Exception) -> Refusal | None:
    """What to tell the caller. None if the failure is a fault of ours."""
    if is_oversized(failure):
        remedy = (
            "Send it in parts, or give Neo4j more: WORKSEAL_NEO4J_HEAP, if it is the server's own."
        )
        return Refusal(too_large("The request", "Neo4j's memory for one transaction", remedy))
    if _is_out_of_shared_memory(failure):
        remedy = (
            "Send it in parts, or raise Neo4j's heap or its dbms.memory.transaction.total.max."
            " If it is small, other requests had that memory: send it again."
        )
        return Refusal(too_large("The request", "Neo4j's memory for all transactions", remedy))
    return outage(failure) if isinstance(failure, FAILURES) and is_transient(failure) else None


@contextmanager
def failures_as_refusals() -> Iterator[None]:
    """Raise a failure's refusal in its place, if it has one."""
    try:
        yield
    except FAILURES as failure:
        if refusal := refusal_for(failure):
            raise refusal from failure
        raise


def outage(failure: Exception | None = None) -> Refusal:
    if is_halt(failure):
        return Refusal(unavailable("The database, Neo4j, has halted. Its disk may be full"))
    return Refusal(unavailable("The database, Neo4j, can't be reached"))


async def _fetch(result: neo4j.AsyncResult) -> list[Row]:
    keys, rows = result.keys(), list[Row]()
    async for record in result:
        rows.append(dict(zip(keys, record, strict=True)))
        if not len(rows) % _ROWS_AT_ONCE:  # The driver lets nothing else run while it has data.
            await asyncio.sleep(0)
    return rows
