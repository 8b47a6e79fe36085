"""Keeps a working set from one batch to the next, so that the agents' loop loads each record once.

That is safe because a batch that uses one reads without the lock, and its save writes only if the
workspace's stamp is still the one that the working set was left at.
"""

import asyncio
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from workseal.engine.working_set import WorkingSet

_LIFE_SECONDS = 10
_MOST_EVENTS = 2_000
_MOST_ITEMS = 2_000
_MOST_TEXT = 4 * 2**20  # The characters of its notes.
_MOST_WORKSPACES = 8

_MOST_LAG_SECONDS = 0.025
_CLOCK_SECONDS = 1


@dataclass(frozen=True, slots=True)
class ClockReading:
    """Neo4j's time, which all replicas go by, and this machine's clocks when that answer came."""

    at: datetime
    seconds_to_read: float
    monotonic: float = field(default_factory=time.monotonic)
    wall: float = field(default_factory=time.time)  # Unlike that one, it runs during a suspend.

    def now(self) -> datetime | None:
        """Neo4j's time now, or up to 25 ms before it. None if it isn't known that well."""
        elapsed = time.monotonic() - self.monotonic
        is_recent = max(elapsed, time.time() - self.wall) < _CLOCK_SECONDS
        is_exact = self.seconds_to_read < _MOST_LAG_SECONDS
        return self.at + timedelta(seconds=elapsed) if is_recent and is_exact else None


@dataclass(slots=True)
class Kept:
    state: WorkingSet
    first_seq: int  # The end of the log when it was made.
    clock: ClockReading | None = None
    expires_at: float = field(default_factory=lambda: time.monotonic() + _LIFE_SECONDS)


class KeptSets:
    """At most one for each workspace. Their number, records and age are bounded, to save memory."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[Kept, asyncio.TimerHandle]] = {}

    def take(self, workspace: str) -> Kept | None:
        if workspace not in self._kept:
            return None
        kept, timer = self._kept.pop(workspace)
        timer.cancel()
        return kept

    def keep(self, kept: Kept) -> None:
        """Call it only once the working set's changes are committed."""
        state, life = kept.state, kept.expires_at - time.monotonic()
        events = state.workspace.seq - kept.first_seq
        is_small = events <= _MOST_EVENTS and len(state.items) <= _MOST_ITEMS
        is_small &= sum(len(note.body) for note in state.notes.peek_all()) <= _MOST_TEXT
        if is_small and life > 0 and len(self._kept) < _MOST_WORKSPACES:
            timer = asyncio.get_running_loop().call_later(life, self._kept.pop, state.name)
            self._kept[state.name] = kept, timer
