"""Whether the program of one role may be started, so that a broken one can't burn the backlog.

A program that can't run on one item is tried on another. If it runs there, the fault was the first
item's, and from then on counts against that item.
"""

import re
import time
from datetime import UTC, datetime

from workseal.client import Attempt, RunnerProblem
from workseal.runner.outcomes import Result
from workseal.runner.settings import RunSettings

_ALIKE = 3  # So many new items on which a program does nothing, in the same way, cast doubt on it.
_TRIES = 3  # For a cause that may pass.
_BROKEN_SECONDS = 900
_LONGEST_LIMIT_SECONDS = 3_600


class Health:
    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._failures = 0  # Rate limits and failures to start, since the program last ran.
        self._streak: list[tuple[Attempt, Result]] = []  # Those that were empty, and alike.
        self._unconfirmed: Result | None = None  # A failure that another item has yet to confirm.
        self.doubted: set[str] = set()  # The items on which it has failed, since it last ran.
        self.at_fault: set[str] = set()  # The items on which it failed, and it then ran on another.
        self.resumes_at = 0.0
        self.problem: RunnerProblem | None = None  # Set while only a person can mend it.

    def may_start(self, item_id: str, running: int) -> bool:
        """After trouble only one runs at a time, until one has gone well."""
        if self._unconfirmed and item_id in self.doubted:
            return False
        return not (running and (self._failures or self.doubted or self._is_suspect))

    def note(self, attempt: Attempt, result: Result) -> str | None:
        """Take in an attempt that has ended. Return a line to print, if there is news."""
        if result.outcome == "RATE_LIMITED":
            # Those that were already running when the first was turned away tell nothing new.
            return self._rest(result) if time.monotonic() >= self.resumes_at else None
        if result.outcome == "UNUSABLE":
            self._doubt([attempt], result)
        elif result.is_empty:
            if self._streak and _sign(self._streak[0][1]) != _sign(result):
                self._streak = []
            self._streak += [] if attempt.item_id in self.at_fault else [(attempt, result)]
        elif result.outcome != "STOPPED":
            self.at_fault = (self.at_fault | self.doubted) - {attempt.item_id}
            self.doubted, self._streak, self._unconfirmed = set(), [], None
            self._failures, self.problem, self.resumes_at = 0, None, 0
        return None

    def to_excuse(self) -> list[Attempt]:
        """Call it while none runs. Return the attempts that must not count, if it is at fault."""
        if not self._is_suspect:
            return []
        streak, last = [attempt for attempt, _ in self._streak], self._streak[-1][1]
        self._streak = []
        detail = f"The agent's program does nothing, whatever the item. {last.detail}"
        self._doubt(streak, Result("UNUSABLE", detail, last.said))
        return streak

    def confirm(self) -> bool:
        """Call it when there is no other item to try it on. Return whether it is now held back."""
        if (result := self._unconfirmed) is None:
            return False
        self._unconfirmed = None
        self._failures += 1
        if result.may_pass and self._failures < _TRIES:
            self.resumes_at = time.monotonic() + self._settings.backoff(self._failures)
            return True
        self.resumes_at = time.monotonic() + _BROKEN_SECONDS
        remedy = "Mend that, and start `workseal run` again. No attempt was spent."
        self.problem = self.problem or RunnerProblem("PROGRAM", _told(result)[:1_000], remedy)
        return True

    def _doubt(self, attempts: list[Attempt], result: Result) -> None:
        is_second = self._unconfirmed is not None or len(attempts) > 1
        self.doubted |= {attempt.item_id for attempt in attempts}
        if time.monotonic() >= self.resumes_at:
            self._unconfirmed = result
            if is_second:
                self.confirm()

    @property
    def _is_suspect(self) -> bool:
        """An item that has failed before proves nothing, since the fault may be its own."""
        fresh = {attempt.item_id for attempt, _ in self._streak if attempt.number == 1}
        return len(fresh) >= _ALIKE or bool(self._streak and self.problem)

    def _rest(self, result: Result) -> str:
        self._failures += 1
        seconds = 6 * self._settings.backoff(self._failures, _LONGEST_LIMIT_SECONDS / 6)
        if result.until:
            seconds = min(max((result.until - datetime.now(UTC)).total_seconds(), seconds), 86_400)
        self.resumes_at = time.monotonic() + seconds
        return f"{_told(result)} It rests for {seconds:,.0f} s, and spends no attempt."


def _told(result: Result) -> str:
    return f"{result.detail} It said: {result.said}" if result.said else str(result.detail)


def _sign(result: Result) -> tuple[str | None, str]:
    return result.detail, re.sub(r"\d+", "", result.said)
