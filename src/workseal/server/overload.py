"""Keeps one runaway caller from starving the rest, and the server from taking on too much.

Each actor has an allowance of its own. Anyone can mint a key, so all other callers share one.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cachetools import LRUCache

from workseal.graph.places import Places
from workseal.refusals import Code, Obstacle, Refusal
from workseal.server import logs, metrics
from workseal.server.settings import Settings

_MOST_ALLOWANCES = 20_000


class Overloaded(Refusal):
    """Nothing was run, so anyone may safely send the request again."""

    def __init__(self, limit: str, cause: str, seconds: float = 1) -> None:
        remedy = "Nothing was done. Slow down, and send it again after retryAfterMs."
        wait = math.ceil(seconds * 1000)
        super().__init__(Obstacle(Code.UNAVAILABLE, cause, remedy, (), wait), limit=limit)
        metrics.OVERLOADS.labels(limit).inc()


@dataclass(slots=True)
class Allowance:
    """A bucket of `burst` requests that refills at `rate` a second."""

    rate: float
    burst: float
    spent: float = 0
    spent_at: float = 0

    def spend(self, now: float) -> float:
        """Spend one request and return 0, or return the seconds until there is one to spend."""
        self.spent = max(0, self.spent - (now - self.spent_at) * self.rate)
        self.spent_at = now
        if (excess := self.spent + 1 - self.burst) > 0:
            return excess / self.rate
        self.spent += 1
        return 0


class Throttle:
    """Limits rates, reads and sockets. An `actor_id` of None means all unverified callers."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._actors: LRUCache[str, Allowance] = LRUCache(_MOST_ALLOWANCES)
        self._strangers = Allowance(settings.unverified_rate, settings.unverified_burst)
        # Slow reads could fill the server at a modest rate, so nobody gets over a quarter.
        self.reads = Places(settings.max_reads, settings.max_reads / 4)
        self.sockets = Places(settings.max_sockets, settings.max_sockets)

    def admit(self, actor_id: str | None) -> None:
        if actor_id is None:
            rate, burst = self._settings.unverified_rate, self._settings.unverified_burst
        else:
            rate = burst = self._settings.actor_rate
        if wait := self._spend(actor_id, rate, burst):
            logs.now_and_then("over the rate limit", actor=actor_id)
            who = "This actor is" if actor_id else "Unverified callers are together"
            cause = f"{who} over the limit on requests, which is {rate:g} a second."
            raise Overloaded("RATE", cause, wait)

    @contextmanager
    def reading(self, actor_id: str | None) -> Iterator[None]:
        if not self.reads.take(actor_id):
            logs.now_and_then("too many reads", actor=actor_id)
            raise Overloaded("READS", "Too many reads are under way.")
        try:
            yield
        finally:
            self.reads.give_back(actor_id)

    @contextmanager
    def listening(self) -> Iterator[None]:
        if not self.sockets.take():
            logs.now_and_then("too many sockets")
            raise Overloaded("SOCKETS", "Too many sockets are open.")
        try:
            yield
        finally:
            self.sockets.give_back()

    def _spend(self, actor_id: str | None, rate: int, burst: int) -> float:
        if actor_id is None:
            return self._strangers.spend(time.monotonic())
        if actor_id not in self._actors:
            self._actors[actor_id] = Allowance(rate, burst)
        return self._actors[actor_id].spend(time.monotonic())
