"""Agents drain a graph: claim the next item, write a note, complete it."""

import asyncio
import statistics
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from benchmarks.audit import Trace
from benchmarks.stopwatch import stopwatch
from benchmarks.trackers import Busy, Drainable, Worker

T = TypeVar("T")


@dataclass(frozen=True)
class Latency:
    median_ms: float
    p99_ms: float

    @classmethod
    def of(cls, seconds: Sequence[float]) -> "Latency":
        ordered = sorted(seconds) or [0.0]
        return cls(statistics.median(ordered) * 1000, ordered[len(ordered) * 99 // 100] * 1000)


@dataclass(frozen=True)
class Drained:
    cycles_a_second: float
    requests: Latency


async def drain(
    tracker: Drainable, agents: int, seconds: float, size: int, trace: Trace
) -> Drained:
    """Start cycles for `seconds`, or until `size` items are done, and finish those begun."""
    latencies: list[float] = []
    done_before = len(trace.done_at)

    async def request(call: Callable[[], Awaitable[T]]) -> T:
        asked_at = time.perf_counter()
        try:
            return await call()
        finally:
            latencies.append(time.perf_counter() - asked_at)

    async def retry_while_busy(call: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                return await request(call)
            except Busy:
                await asyncio.sleep(0.02)

    async def work(worker: Worker) -> None:
        while (asked_at := time.perf_counter()) < deadline and len(trace.done_at) < size:
            try:
                item_id = await request(worker.claim)
            except Busy:
                continue
            if item_id is None:
                trace.empty.append((asked_at, time.perf_counter()))
                await asyncio.sleep(0.02)
                continue
            trace.claims.append((item_id, asked_at))
            await retry_while_busy(partial(worker.note, item_id))
            trace.closing_at[item_id] = time.perf_counter()
            await retry_while_busy(partial(worker.complete, item_id))
            trace.done_at[item_id] = time.perf_counter()

    async with AsyncExitStack() as stack:
        team = [
            await stack.enter_async_context(tracker.worker(f"agent-{n}")) for n in range(agents)
        ]
        deadline = time.perf_counter() + seconds
        with stopwatch() as elapsed:
            await asyncio.gather(*map(work, team))
    return Drained((len(trace.done_at) - done_before) / elapsed.seconds, Latency.of(latencies))
