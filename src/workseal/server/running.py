"""Runs the service: the HTTP server or its fronts, and upkeep."""

import asyncio
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from workseal.engine.upkeep import Upkeep
from workseal.graph.database import FAILURES
from workseal.graph.store import Store
from workseal.graph.write.frozen import watch_for_frozen
from workseal.identity.keys import Key
from workseal.identity.policies import WebPolicy
from workseal.local_neo4j import maven, release
from workseal.local_neo4j.class_archive import ClassArchive
from workseal.local_neo4j.folder import Folder
from workseal.local_neo4j.server import Address
from workseal.refusals import Refusal
from workseal.server import logs, responses, semantic
from workseal.server.addresses import Addresses
from workseal.server.early_answers import EarlyAnswers
from workseal.server.endpoint import Endpoint
from workseal.server.front import Setup
from workseal.server.fronts import Fronts
from workseal.server.http_server import HttpServer, settle_memory
from workseal.server.identities import Identities, name_operators
from workseal.server.monitoring import Monitor, OwnVitals
from workseal.server.opening import open_store
from workseal.server.overload import Throttle
from workseal.server.settings import Settings
from workseal.server.supervision import watch_disk

SWEEP_SECONDS = 60


async def serve(
    listener: socket.socket,
    early: EarlyAnswers,
    host: str,
    address: Address,
    settings: Settings,
    policy: WebPolicy,
    key: Key,
    data: Path,
    on_ready: Callable[[str], None],
) -> None:
    operators = name_operators(key.did, settings.operators)
    store = await open_store(address, settings, operators)
    vitals = OwnVitals(store, settings)
    addresses = Addresses(
        [host, *settings.allowed_hosts], settings.public_url, settings.allowed_origins
    )
    url = _url(host, listener.getsockname()[1])
    server: HttpServer | Fronts
    if settings.processes == 1:
        identities = Identities(operators, policy, store.workspaces)
        endpoint = Endpoint(store, identities, addresses, Throttle(settings))
        server = HttpServer(endpoint, key, Monitor(endpoint, settings, vitals), early)
    else:
        setup = Setup(settings, policy, addresses, address, key.private_jwk())
        server = Fronts(store, vitals, setup)
    settle_memory()

    async def attend() -> None:
        try:
            if isinstance(server, Fronts):
                await server.are_serving.wait()
                early.turn_away()  # A connection can't be handed to another process.
            await asyncio.to_thread(on_ready, url)
            logs.log.info("started", url=url, version=version("workseal"), pid=os.getpid())
            vitals.is_ready = True
            duties = [_sweep(store), _keep_up(store.upkeep)]
            duties.append(watch_for_frozen(store.database, store.writer.longest_wait, _log_frozen))
            if not settings.neo4j_uri:
                duties.append(watch_disk(Folder(data).data, store.writer))
                duties.append(_archive_classes(Folder(data)))
            if model_name := settings.model_name:
                duties.append(embed(model_name))
            await asyncio.gather(*duties)
        finally:
            server.stop()

    async def embed(model_name: str) -> None:
        store.model = await semantic.load_until_it_works(model_name)
        if isinstance(server, Fronts):
            server.load_model(model_name)
        await semantic.keep_embedding(store, store.model)

    attendant = asyncio.create_task(attend())
    try:
        await server.serve_on(listener)
    finally:
        attendant.cancel()
        await store.close()
        logs.log.info("stopped")
    with suppress(asyncio.CancelledError):
        await attendant


async def _sweep(store: Store) -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        with suppress(Refusal, *FAILURES):  # The next round will do it.
            await store.sweep()
        await store.plan_ahead()


async def _keep_up(upkeep: Upkeep) -> None:
    while True:
        try:
            with suppress(Refusal, *FAILURES):  # The next round will do it.
                await upkeep.catch_up()
        except Exception as error:  # Reads and the other workspaces can go on meanwhile.
            responses.fault(error)
        await asyncio.sleep(SWEEP_SECONDS)


async def _archive_classes(folder: Folder) -> None:
    """Wait until Neo4j has loaded the classes that it needs. A short run makes no archive."""
    await asyncio.sleep(SWEEP_SECONDS)
    with suppress(OSError):
        await ClassArchive(folder, maven.cached_paths(release.JARS)).make()


def _log_frozen(transaction: str) -> None:
    logs.log.warning("ended the transaction of a frozen server", transaction=transaction)


def _url(host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
