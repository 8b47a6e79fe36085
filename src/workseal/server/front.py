"""A front: a process that does HTTP, WebSockets, proofs, GraphQL and reads for the main process.

`fronts.py` runs `main` in a new interpreter, with the front's number and three inherited files:
its end of the link, the listening socket and the table of shared limits.
"""

import asyncio
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from workseal.graph.database import Database
from workseal.graph.store import WHOLE_READS, Store
from workseal.identity.keys import Key
from workseal.identity.policies import WebPolicy
from workseal.local_neo4j.server import Address
from workseal.server import logs, metrics, responses, semantic, stand_ins
from workseal.server.addresses import Addresses
from workseal.server.endpoint import Endpoint
from workseal.server.http_server import HttpServer, new_runner, settle_memory
from workseal.server.identities import Identities, name_operators
from workseal.server.link import Link
from workseal.server.monitoring import Monitor
from workseal.server.observer import WriterObserver
from workseal.server.settings import Settings
from workseal.server.shared_limits import SharedPlaces, SharedSemaphore, SharedThrottle, Table

LAST_SECONDS = 2  # To say UNAVAILABLE to the requests in flight, once the main process has gone.


@dataclass(frozen=True, slots=True)
class Setup:
    """What every front needs. It comes over the link, since anyone can read a command line."""

    settings: Settings
    policy: WebPolicy
    addresses: Addresses
    neo4j: Address
    private_jwk: dict[str, str]  # The operator's key, which signs exports.


async def _serve(number: int, end: socket.socket, listener: socket.socket, limits: int) -> None:
    link = await Link.over(end)
    handlers: dict[str, Callable[..., Any]] = {"metrics": metrics.collect}
    linked = asyncio.create_task(link.serve(handlers))
    # The alarm ends the process, whatever its threads and its requests are doing by then.
    linked.add_done_callback(lambda _: signal.alarm(LAST_SECONDS))
    setup: Setup = await link.call("setup")
    key = Key.from_jwk(setup.private_jwk)
    endpoint = _endpoint(link, setup, key, Table(limits, setup.settings.processes), number)
    store = endpoint.store
    monitor = Monitor(endpoint, setup.settings, stand_ins.RemoteVitals(link))
    server = HttpServer(endpoint, key, monitor)
    linked.add_done_callback(lambda _: server.stop())

    async def load_model(name: str) -> None:
        store.model = await semantic.load_until_it_works(name)
        link.tell("has_model")

    handlers |= {"notice": store.waiting.notice, "load_model": load_model}
    settle_memory()
    link.tell("is_serving")
    try:
        await server.serve_on(listener)
    finally:
        await store.close()


def _endpoint(link: Link, setup: Setup, key: Key, table: Table, number: int) -> Endpoint:
    """Build the usual endpoint, with stand-ins for the parts that a server has only one of."""
    settings, neo4j = setup.settings, setup.neo4j
    operators = name_operators(key.did, settings.operators)
    database = Database(neo4j.uri, neo4j.user, neo4j.password, settings.neo4j_database)
    analytics = stand_ins.RemoteAnalytics(link, settings.analysts)
    store = Store(database, analytics, operators, WriterObserver())
    store.writer = stand_ins.RemoteWriter(link, store.workspaces)
    store.upkeep = stand_ins.RemoteUpkeep(link, store, operators)
    store.whole_reads = SharedSemaphore(table, number, "whole reads", WHOLE_READS)
    store.waiting.places = SharedPlaces(table, number, "claims", store.waiting.places)
    identities = Identities(operators, setup.policy, store.workspaces, stand_ins.RemoteProofs(link))
    return Endpoint(store, identities, setup.addresses, SharedThrottle(settings, table, number))


def main() -> None:
    number, *sockets, limits = map(int, sys.argv[1:])
    end, listener = (socket.socket(fileno=each) for each in sockets)
    logs.set_up()
    with suppress(KeyboardInterrupt), new_runner() as runner:
        try:
            runner.run(_serve(number, end, listener, limits))
        except Exception as error:
            responses.fault(error)
            sys.exit(1)
