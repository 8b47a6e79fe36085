"""The floor: the very statements that the service sends, sent straight over Bolt.

They are recorded from the service's own code, run in this process, and then replayed one after
another on a twin of the workspace. What is left is the database and its driver. The requests are
those of `ours.py`, which select only ids, and not the client's.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, cast

from benchmarks.audit import Trace
from benchmarks.connections import GraphQL
from benchmarks.drain import Latency, drain
from benchmarks.ours import Workseal
from benchmarks.service import Service
from benchmarks.stopwatch import stopwatch
from benchmarks.workload import Graph
from workseal.client import Key
from workseal.engine import jobs
from workseal.graph.database import Database, Transaction
from workseal.graph.queries import query
from workseal.graph.store import Store
from workseal.graph.write.saving import SAVE
from workseal.identity.policies import WebPolicy
from workseal.identity.proofs import sign_request
from workseal.records.rows import Row
from workseal.schema.context import Context
from workseal.server.identities import Identities
from workseal.server.messages import Message
from workseal.server.observer import WriterObserver
from workseal.server.operations import Operation

Statement = tuple[str, Row]


class _Recorder(Database):
    def __init__(self, service: Service) -> None:
        address = service.database
        super().__init__(address.uri, address.user, address.password, "neo4j")
        self.sent: list[Statement] = []

    async def run(self, statement: str, parameters: Row | None = None) -> list[Row]:
        rows = await super().run(statement, parameters)
        if rows or statement != query(SAVE):  # One that an enrolment overtook wrote nothing.
            self.sent.append((statement, parameters or {}))
        return rows

    @asynccontextmanager
    async def transaction(self, *, streaming: bool = False) -> AsyncIterator[Transaction]:
        """With nobody else writing, each statement can be a transaction of its own."""
        yield cast(Transaction, self)

    async def commit(self) -> None:
        pass

    def take(self) -> list[Statement]:
        taken, self.sent = self.sent, []
        return taken


class _InProcess(GraphQL):
    """Runs each request as the service would, without HTTP."""

    def __init__(self, store: Store, workspace: str, key: Key) -> None:
        super().__init__("http://inside/", key)
        self._store, self._workspace, self._key = store, workspace, key
        self._identities = Identities([], WebPolicy(), store.workspaces)

    async def __aenter__(self) -> "_InProcess":
        return self

    async def __aexit__(self, *_: object) -> None:
        pass

    async def call(self, query: str, **variables: Any) -> Any:
        name, workspaces = self._workspace, self._store.workspaces
        header = f"Proof {sign_request(self._key, self.url, b'')}"
        caller, proof = await self._identities.identify(name, header, [self.url], b"", None)
        assert proof is not None
        request = jobs.Request(caller, proof[0][:16], proof, (proof[0], proof[0]))
        access = workspaces.assumed(name, caller)
        if not (access or query.startswith("mutation")):
            access = await workspaces.access_of(name, caller)
        context = Context(self._store, self._identities, name, request, access)
        result = await (await Operation.of(Message(query, variables, None))).execute(context)
        if result.errors:
            raise result.errors[0]
        [value] = (result.data or {}).values()
        return value


class _Recorded(Workseal):
    """Every actor is enrolled in the twin too, so that the two logs keep in step."""

    def __init__(self, service: Service, graph: Graph, twin: Workseal, store: Store) -> None:
        super().__init__(service, graph)
        self._twin, self._store = twin, store

    def enrol(self, name: str, key: Key) -> Key:
        return super().enrol(name, self._twin.enrol(name, key))

    def connection(self, key: Key) -> GraphQL:
        return _InProcess(self._store, self.name, key)


async def floor(
    service: Service, graph: Graph, agents: tuple[int, ...], seconds: float
) -> tuple[dict[int, float], dict[str, Latency]]:
    """Return the cycles a second for each number of agents, and the times of the reads."""
    database, twin = _Recorder(service), Workseal(service, graph)
    store = Store(database, cast(Any, None), (), WriterObserver())  # No analyst's query is run.
    recorded, trace = _Recorded(service, graph, twin, store), Trace()
    reads, rates = await _reads(recorded, database, len(graph)), {}
    for count in agents:
        done_before = len(trace.done_at)
        database.take()
        await drain(recorded, count, seconds, len(graph), trace)
        took = await _replay(database, database.take(), twin.name)
        rates[count] = (len(trace.done_at) - done_before) / took
    await database.close()
    return rates, reads


async def _reads(recorded: _Recorded, database: _Recorder, size: int) -> dict[str, Latency]:
    found = {}
    async with recorded.reads() as reads:
        for name, read in reads.items():
            requests = []
            for n in range(0, size, size // 300 + 1):
                database.take()
                await read(n)
                requests.append(database.take())
            found[name] = Latency.of([await _replay(database, r, recorded.name) for r in requests])
    return found


async def _replay(database: _Recorder, statements: list[Statement], workspace: str) -> float:
    """Send recorded statements to a workspace, and return the seconds that they took.

    Each save expects the stamp that the one before left, so only the first needs the workspace's
    current stamp.
    """
    saves = [given for statement, given in statements if statement == query(SAVE)]
    if saves:
        [row] = await database.rows("workspaces/caller_access", workspace=workspace)
        saves[0]["found"]["stamp"] = row["workspace"]["stamp"]
    with stopwatch() as elapsed:
        for statement, given in statements:
            rows = await database.run(statement, given | {"workspace": workspace})
            if not rows and statement == query(SAVE):
                raise SystemExit("A replayed save found its workspace out of step.")
    return elapsed.seconds
