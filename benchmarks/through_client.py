"""Drains and reads through the shipped client, as a program of its own.

It is run by the Python of the installation that is measured, and so uses that one's client. It
takes its job on standard input and prints its findings, both pickled.
"""

import asyncio
import pickle
import subprocess
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from benchmarks import workload
from benchmarks.audit import Trace
from benchmarks.drain import drain
from benchmarks.reads import time_reads
from benchmarks.trackers import ITEM, READY, SEARCH, Reads, Worker
from workseal.client import Client, Home, Key

T = TypeVar("T")

_ROOT = Path(__file__).resolve().parent.parent


def run(program: str, environment: dict[str, str], **job: Any) -> Any:
    """`program` is an installation's `workseal`, and `environment` leads to a workspace."""
    command = [str(Path(program).with_name("python")), "-m", "benchmarks.through_client"]
    given = pickle.dumps(job)
    return pickle.loads(subprocess.check_output(command, input=given, env=environment, cwd=_ROOT))


@dataclass(frozen=True)
class _Agent:
    """It has a thread of its own. If `is_briefed`, it works as the runner's agents do."""

    client: Client
    thread: ThreadPoolExecutor
    is_briefed: bool

    async def claim(self) -> str | None:
        return await self._call(self._claim)

    def _claim(self) -> str | None:
        if (claim := self.client.claim_next()) and self.is_briefed:
            self.client.briefing(claim.item_id)
            self.client.update_orchestration(claim.item_id, branch=f"work/{claim.item_id}")
        return claim.item_id if claim else None

    async def note(self, item_id: str) -> None:
        await self._call(lambda: self.client.write_note(item_id, workload.BODY, key="result"))

    async def complete(self, item_id: str) -> None:
        await self._call(lambda: self.client.advance(item_id, "COMPLETE"))

    async def _call(self, function: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.thread.submit(function))


@dataclass(frozen=True)
class ThroughClient:
    """A workspace as a tracker. `owner` enrols its agents.

    `Client.item` selects no blockers. It is timed only if `is_item_alone`, since peers read them.
    """

    owner: Client
    is_briefed: bool = False
    is_item_alone: bool = False

    def _client(self, name: str) -> Client:
        key = Key.generate()
        self.owner.enroll_actor(key.did, f"{name}-{key.did[-8:]}")
        return Client(self.owner.address.url, key=key)

    @asynccontextmanager
    async def worker(self, name: str) -> AsyncIterator[Worker]:
        with self._client(name) as client, ThreadPoolExecutor(1) as thread:
            yield _Agent(client, thread, self.is_briefed)

    @asynccontextmanager
    async def reads(self) -> AsyncIterator[Reads]:
        async def ready(n: int) -> int:
            return len(client.ready(first=10).nodes)

        async def item(n: int) -> int:
            if self.is_item_alone:
                return int(client.item(f"t{n}") is not None)
            found = client.execute(workload.WITH_BLOCKERS, {"id": f"t{n}"})["item"]
            return 1 + len(found["dependencies"]["nodes"])

        async def search(n: int) -> int:
            return len(client.search(workload.word(n), first=10).nodes)

        with self._client("reader") as client:
            yield {READY: ready, ITEM: item, SEARCH: search}


def _work(
    url: str,
    size: int,
    seconds: float,
    agents: int = 0,
    is_briefed: bool = False,
    earlier: Trace | None = None,
) -> Any:
    """With no agents, it times the reads. `earlier` is the trace of the drains so far."""
    with Client(url, key=Home().key("operator")) as owner:
        workspace, trace = ThroughClient(owner, is_briefed, is_item_alone=True), earlier or Trace()
        if not agents:
            return asyncio.run(time_reads(workspace, size, seconds))
        return asyncio.run(drain(workspace, agents, seconds, size, trace)), trace


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(_work(**pickle.loads(sys.stdin.buffer.read()))))
