"""Times single reads, one after another."""

import random
import time

from benchmarks.drain import Latency
from benchmarks.trackers import Readable


async def time_reads(tracker: Readable, size: int, seconds: float) -> dict[str, Latency]:
    """Each read runs for `seconds` to warm up, and as long again to be measured."""
    found, chance = {}, random.Random(2)
    async with tracker.reads() as reads:
        for name, read in reads.items():
            for _ in ("warm-up", "measured"):
                times: list[float] = []
                end = time.perf_counter() + seconds
                while (started := time.perf_counter()) < end or len(times) < 3:
                    if not await read(chance.randrange(size)):
                        raise SystemExit(f"{name} gave no rows, so its time would mean nothing.")
                    times.append(time.perf_counter() - started)
            found[name] = Latency.of(times)
    return found
