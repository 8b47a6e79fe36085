"""Looks after the service's own Neo4j: its disk, and a restart when it dies or halts.

The address stays the same, so the driver reconnects by itself.
"""

import asyncio
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workseal.graph.store import Writes
from workseal.local_neo4j.server import LocalNeo4j, LocalServerError
from workseal.server import metrics
from workseal.server.logs import log

LEAST_FREE_MIB = 64

_LOOK_SECONDS = 0.25
_PROBE_SECONDS = 2
_LONGEST_PAUSE = 30
_STEADY_SECONDS = 30  # After this long, a death is no longer taken for part of a loop.


@contextmanager
def supervised(neo4j: LocalNeo4j) -> Iterator[None]:
    leaving = threading.Event()
    thread = threading.Thread(target=_keep_running, args=[neo4j, leaving], daemon=True)
    thread.start()
    try:
        yield
    finally:
        leaving.set()
        thread.join(2 * _LOOK_SECONDS)
        if thread.is_alive():
            neo4j.stop()  # A restart that is under way gives up.
            thread.join()


def _keep_running(neo4j: LocalNeo4j, leaving: threading.Event) -> None:
    pause, started = 0, time.monotonic()
    while cause := _next_failure(neo4j, leaving):
        if time.monotonic() - started > _STEADY_SECONDS:
            pause = 0
        log.error(cause, restart_in_seconds=pause)
        if leaving.wait(pause):
            return
        try:
            neo4j.restart()
        except LocalServerError as error:
            log.error("Neo4j did not restart", cause=str(error))
        else:
            metrics.RESTARTS.inc()
            log.info("Neo4j has restarted")
        pause, started = min(max(1, 2 * pause), _LONGEST_PAUSE), time.monotonic()


def _next_failure(neo4j: LocalNeo4j, leaving: threading.Event) -> str | None:
    probed = time.monotonic()
    while not leaving.wait(_LOOK_SECONDS):
        if not neo4j.is_running():
            return "Neo4j is down"
        if time.monotonic() - probed > _PROBE_SECONDS:
            if neo4j.has_halted():
                return "Neo4j has halted"
            probed = time.monotonic()
    return None


def free_mib(folder: Path) -> int:
    return shutil.disk_usage(folder).free // 2**20


async def watch_disk(data: Path, writer: Writes) -> None:
    """A write that finds no room halts Neo4j. Refusing writes a little sooner keeps reads going."""
    while True:
        is_full = False
        with suppress(OSError):
            is_full = free_mib(data) < LEAST_FREE_MIB
        if is_full != (writer.refusal_cause is not None):
            log.warning("the disk is full" if is_full else "the disk has room again")
        cause = f"The server's disk is full: it has under {LEAST_FREE_MIB} MiB free"
        writer.refusal_cause = cause if is_full else None
        await asyncio.sleep(_LOOK_SECONDS)
