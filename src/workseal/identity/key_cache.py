"""One signer's keys: when to fetch them again, and what to do when that fails."""

import asyncio
from collections.abc import Awaitable, Callable
from math import inf

from workseal.identity.errors import IdentityError, KeysUnavailableError
from workseal.identity.key_sets import KeySet
from workseal.identity.policies import Freshness

FETCH_SECONDS = 4.5  # So that a verdict is given within five.
PAUSE_SECONDS = 10  # The least time after a failed fetch, and between fetches for unknown key ids.


class CachedKeys:
    def __init__(
        self,
        fetch: Callable[[], Awaitable[KeySet]],
        freshness: Freshness,
        clock: Callable[[], float],
        fetch_seconds: float = FETCH_SECONDS,
    ) -> None:
        self._fetch, self._fetch_seconds = fetch, fetch_seconds
        self._freshness, self._clock = freshness, clock
        self._keys: KeySet | None = None
        self._failure: IdentityError = KeysUnavailableError("the keys were never fetched")
        self._fetched_at = self._failed_at = self._forced_at = -inf
        self._running: asyncio.Task[None] | None = None

    @property
    def has_keys(self) -> bool:
        return self._keys is not None

    def wants_refresh(self, key_id: str | None) -> bool:
        """Whether to fetch now. Fetches for unknown key ids are spaced out, as anyone can ask."""
        now, ttl = self._clock(), self._freshness.ttl_seconds
        if now - self._failed_at < min(PAUSE_SECONDS, ttl):
            return False
        if self._keys is None or not self._is_fresh():
            return True
        if key_id is None or key_id in self._keys.keys:
            return False
        return self._running is not None or now - self._forced_at >= PAUSE_SECONDS

    async def refresh(self) -> None:
        """Fetch the keys, or wait for the fetch that is already under way."""
        if self._running is None:
            if self._is_fresh():
                self._forced_at = self._clock()
            self._running = asyncio.create_task(self._run())
        await asyncio.shield(self._running)  # One caller hanging up must not fail the others.

    def usable(self) -> tuple[KeySet, int | None]:
        """Return the keys, and their age in seconds if they are stale.

        Raise if they are too old.
        """
        if self._keys is not None:
            age = self._clock() - self._fetched_at
            if self._is_fresh():
                return self._keys, None
            if age < self._freshness.max_stale_seconds:
                return self._keys, int(age)
        raise type(self._failure)(str(self._failure))  # A new one, or its traceback would grow.

    def _is_fresh(self) -> bool:
        return self._clock() - self._fetched_at < self._freshness.ttl_seconds

    async def _run(self) -> None:
        try:
            async with asyncio.timeout(self._fetch_seconds):
                self._keys = await self._fetch()
            self._fetched_at = self._clock()
        except TimeoutError:
            self._fail(KeysUnavailableError("the key document took too long to fetch"))
        except KeysUnavailableError as outage:
            self._fail(outage)
        except IdentityError as removal:
            # Taking a document down revokes its keys, and no later outage brings them back.
            self._keys, self._fetched_at = None, -inf
            self._fail(removal)
        finally:
            self._running = None

    def _fail(self, failure: IdentityError) -> None:
        self._failure, self._failed_at = failure, self._clock()
