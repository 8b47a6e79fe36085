"""Timing a block of code."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


@dataclass
class Elapsed:
    seconds: float = 0  # Set when the block ends.


@contextmanager
def stopwatch() -> Iterator[Elapsed]:
    """Time the `with` block, including anything that it awaits."""
    elapsed, started = Elapsed(), time.perf_counter()
    try:
        yield elapsed
    finally:
        elapsed.seconds = time.perf_counter() - started
