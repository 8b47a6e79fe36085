"""What agents that wait for work cost, and how soon one of them gets a new item."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

import psutil

from benchmarks.service import Service
from workseal.client import AsyncClient, Client, Key

_SETTLING_SECONDS = 10


@dataclass(frozen=True)
class Waited:
    idle_load: float  # The share of one core that the servers and Neo4j use with nobody waiting.
    waiting_load: float
    has_written: bool  # Whether Neo4j committed anything while the agents waited.
    delays: dict[str, list[float]]  # From asking for a new item to its claim, by where it was made.


async def measure(service: Service, replica: Service, agents: int, seconds: float) -> Waited:
    """All the agents wait at `service`."""
    owner = service.new_workspace()
    keys = [Key.generate() for _ in range(agents)]
    for n, key in enumerate(keys):
        owner.enroll_actor(key.did, f"agent-{n}")
    name = owner.address.workspace
    elsewhere = Client(replica.url, key=keys[0], workspace=name)
    for client in (owner, elsewhere):  # Neo4j plans each query when it is first run.
        client.claim_next(wait_seconds=1)
        item = client.create_item("Warm-up")
        client.claim_next(wait_seconds=1)
        client.advance(item.id, "COMPLETE")
    processes = [psutil.Process(service.pid), psutil.Process(replica.pid), service.jvm()]
    idle_load = await _load(processes, seconds)
    async with AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(AsyncClient(service.url, key=key, workspace=name))
            for key in keys
        ]
        waits = {asyncio.ensure_future(client.claim_next(wait_seconds=300)) for client in clients}
        await asyncio.sleep(_SETTLING_SECONDS)
        before = service.bookmark()
        waiting_load = await _load(processes, seconds)
        has_written = service.bookmark() != before
        delays: dict[str, list[float]] = {"The same server": [], "Another replica": []}
        for _ in range(10):
            for creator, found in zip((owner, elsewhere), delays.values(), strict=True):
                began = time.perf_counter()
                item = await asyncio.to_thread(creator.create_item, "New")
                done, waits = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
                found.append(time.perf_counter() - began)
                await asyncio.sleep(1.13)  # Not in step with the server's polling.
                claims = [wait.result() for wait in (*done, *filter(asyncio.Future.done, waits))]
                if [claim and claim.item_id for claim in claims] != [item.id]:
                    raise SystemExit(f"One new item gave these answers: {claims}")
        for wait in waits:
            wait.cancel()
        await asyncio.wait(waits)
    return Waited(idle_load, waiting_load, has_written, delays)


async def _load(processes: Sequence[psutil.Process], seconds: float) -> float:
    def used() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in processes)

    await asyncio.sleep(_SETTLING_SECONDS)
    before = used()
    await asyncio.sleep(seconds)
    return (used() - before) / seconds
