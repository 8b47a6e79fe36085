"""How long to wait before trying again, and when to stop."""

import random
import time
from collections.abc import Awaitable, Callable

from workseal.client.wire import Json


class RetryBudget:
    """One request's budget for retries. It starts at the first failure, not the first attempt."""

    def __init__(self, seconds: float, sleep: Callable[[float], Awaitable[None]]) -> None:
        self._seconds = seconds
        self._sleep = sleep
        self._deadline: float | None = None
        self._backoff = 0.05

    async def wait(self, at_least: float = 0) -> bool:
        """Sleep until the next attempt. Return False at once if that would exceed the budget."""
        now = time.monotonic()
        if self._deadline is None:
            self._deadline = now + self._seconds
        # The jitter keeps a fleet that failed together from coming back together.
        pause = max(at_least, self._backoff) * random.uniform(1, 1.25)
        if now + pause > self._deadline:
            return False
        self._backoff = min(2 * self._backoff, 2)
        await self._sleep(pause)
        return True


def sleep(seconds: float) -> None:
    """Block. It is here so that it uses the same `time` as the budget, which tests replace."""
    time.sleep(seconds)


def retry_after(answer: Json) -> float | None:
    """Return the seconds to wait after an UNAVAILABLE answer, or None if the answer is final."""
    for error in answer.get("errors") or ():
        extensions = error.get("extensions") or {}
        if extensions.get("code") == "UNAVAILABLE":
            return float(extensions.get("retryAfterMs") or 0) / 1000
    return None


def was_turned_away(answer: Json) -> bool:
    """Whether a limit on load refused the request, which happens before any of it runs."""
    return any("limit" in (error.get("extensions") or {}) for error in answer.get("errors") or ())
