"""Whether one role's program may be started, so that a broken one can't use up items' attempts.

A program that can't run on one item is tried on another. If it runs there, the fault was the first
item's, and from then on counts against that item.
"""

import re
import time
from datetime import UTC, datetime

from workseal.client import Attempt, RunnerProblem
from workseal.runner.outcomes import Result
from workseal.runner.settings import RunSettings

# A program is in doubt once it has done nothing on so many new items in a row.
_ALIKE = 3  # If it ended in the same way each time.
_UNALIKE = 5  # Whatever it said.
_TRIES = 3  # Before a cause that may be temporary is reported as a problem.
_BROKEN_SECONDS = 900
_LONGEST_LIMIT_SECONDS = 3_600

Ended = tuple[Attempt, Result]


class Health:
    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._failures = 0  # Rate limits and failures to start, since the program last ran.
        self._streak: list[Ended] = []  # The latest attempts in a row that changed nothing.
        self._unconfirmed: Result | None = None  # A failure that another item has yet to confirm.
        self.doubted: set[str] = set()  # The items on which it has failed, since it last ran.
        self.at_fault: set[str] = set()  # The items on which it failed, and it then ran on another.
        self.resumes_at = 0.0
        self.problem: RunnerProblem | None = None  # Set while only a person can mend it.

    def may_start(self, item_id: str, running: int) -> bool:
        """After trouble only one runs at a time, until one has gone well."""
        if self._unconfirmed and item_id in self.doubted:
            return False
        return not (running and (self._failures or self.doubted or self._suspects))

    def note(self, attempt: Attempt, result: Result) -> str | None:
        """Take in an attempt that has ended. Return a line to print, if there is news."""
        if result.outcome == "RATE_LIMITED":
            # Those that were already running when the first was turned away tell nothing new.
            return self._rest(result) if time.monotonic() >= self.resumes_at else None
        if result.outcome == "UNUSABLE":
            self._doubt([attempt], result)
        elif result.is_empty:
            if attempt.item_id not in self.at_fault:
                self._streak.append((attempt, result))
        elif result.outcome != "STOPPED":
            self.at_fault = (self.at_fault | self.doubted) - {attempt.item_id}
            self.doubted, self._streak, self._unconfirmed = set(), [], None
            self._failures, self.problem, self.resumes_at = 0, None, 0
        return None

    def to_excuse(self) -> list[Attempt]:
        """If the program is at fault, return the attempts that must not count.

        Call this only while no attempt of this role is running.
        """
        if not (suspects := self._suspects):
            return []
        streak, last = [attempt for attempt, _ in suspects], suspects[-1][1]
        self._streak = []
        detail = f"The agent's program does nothing, whatever the item. {last.detail}"
        self._doubt(streak, Result("UNUSABLE", detail, last.said))
        return streak

    def confirm(self) -> bool:
        """Blame the program, since no other item has cleared it. Return whether it now rests."""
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
    def _suspects(self) -> list[Ended]:
        """The empty attempts that put the program in doubt, if there are enough."""
        if not self._streak or self.problem or _new_items(self._streak) >= _UNALIKE:
            return self._streak
        ending = _ending(*self._streak[-1])
        alike = [each for each in self._streak if _ending(*each) == ending]
        return alike if _new_items(alike) >= _ALIKE else []

    def _rest(self, result: Result) -> str:
        self._failures += 1
        seconds = 6 * self._settings.backoff(self._failures, _LONGEST_LIMIT_SECONDS / 6)
        if result.until:
            seconds = min(max((result.until - datetime.now(UTC)).total_seconds(), seconds), 86_400)
        self.resumes_at = time.monotonic() + seconds
        return f"{_told(result)} It rests for {seconds:,.0f} s, and spends no attempt."


def _told(result: Result) -> str:
    return f"{result.detail} It said: {result.said}" if result.said else str(result.detail)


def _new_items(ended: list[Ended]) -> int:
    """An item that has failed before proves nothing, since the fault may be its own."""
    return len({attempt.item_id for attempt, _ in ended if attempt.number == 1})


def _ending(attempt: Attempt, result: Result) -> tuple[str | None, list[str]]:
    """How it ended, without the words that differ each time: ids, times and the item's name."""
    words = re.findall(r"[\w.:-]*\w", result.said)
    return result.detail, [w for w in words if w != attempt.item_id and not re.search(r"\d", w)]
