"""Times single reads, one after another."""

import random
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AsyncExitStack

from benchmarks.drain import Latency
from benchmarks.trackers import ITEM, READY, SEARCH, Readable

_ROUNDS = 10


async def time_reads(tracker: Readable, size: int, seconds: float) -> dict[str, Latency]:
    return (await time_interleaved({"": tracker}, size, seconds))[""]


async def time_interleaved(
    trackers: Mapping[str, Readable], size: int, seconds: float
) -> dict[str, dict[str, Latency]]:
    """Time each read of each tracker, for `seconds`, after warming it up for as long.

    The trackers alternate in short rounds, so that a machine whose speed drifts slows them all
    alike.
    """
    found: dict[str, dict[str, Latency]] = {name: {} for name in trackers}
    chance = random.Random(2)

    async def one_round(read: Callable[[int], Awaitable[int]]) -> list[float]:
        times, end = [], time.perf_counter() + seconds / _ROUNDS
        while (started := time.perf_counter()) < end:
            if not await read(chance.randrange(size)):
                raise SystemExit("A read gave no rows, so its time would mean nothing.")
            times.append(time.perf_counter() - started)
        return times

    async with AsyncExitStack() as stack:
        reads = {name: await stack.enter_async_context(t.reads()) for name, t in trackers.items()}
        for kind in (READY, ITEM, SEARCH):
            for _ in ("warm-up", "measured"):
                times: dict[str, list[float]] = {name: [] for name in reads if kind in reads[name]}
                for name in list(times) * _ROUNDS:
                    times[name] += await one_round(reads[name][kind])
            for name in times:
                found[name][kind] = Latency.of(times[name])
    return found
