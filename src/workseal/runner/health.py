"""Whether the program of one role may be started, so that a broken one can't burn the backlog."""

import re
import time
from datetime import UTC, datetime

from workseal.client import Attempt, RunnerProblem
from workseal.runner.outcomes import Result
from workseal.runner.settings import RunSettings

_ALIKE = 3  # So many items on which a program fails in the same way show that it is at fault.
_TRIES = 3  # For a cause that may pass.
_BROKEN_SECONDS = 900
_LONGEST_LIMIT_SECONDS = 3_600
_NOT_LOGGED_IN = re.compile(
    r"(?i)not (logged|signed) in|not authenticated|\b(please|run \S*) ?(log|sign) ?in\b"
    r"|(invalid|missing|no|incorrect|set) \S* ?api[ _-]?key"
    r"|api[ _-]?key .*(not set|missing|required)"
)


class Health:
    def __init__(self, settings: RunSettings) -> None:
        self._settings = settings
        self._failures = 0  # Rate limits and failures to start, since the program last ran.
        self._streak: list[tuple[Attempt, Result]] = []  # Those that were empty, and alike.
        self.resumes_at = 0.0
        self.problem: RunnerProblem | None = None
        self.is_broken = False  # Only a person can mend it.

    def may_start(self, running: int) -> bool:
        """After trouble only one runs at a time, until one has gone well."""
        is_doubted = self._failures or self._is_suspect
        return time.monotonic() >= self.resumes_at and not (is_doubted and running)

    def note(self, attempt: Attempt, result: Result) -> str | None:
        """Take in an attempt that has ended. Return a line to print, if there is news."""
        if result.outcome == "STOPPED":
            return None
        if result.outcome in ("RATE_LIMITED", "UNUSABLE"):
            # Those that were already running when the first failed tell nothing new.
            return self._pause(result) if time.monotonic() >= self.resumes_at else None
        if not (result.is_empty and self._streak and _sign(self._streak[0][1]) == _sign(result)):
            self._streak = []
        self._streak += [(attempt, result)] * result.is_empty
        if not result.is_empty:
            self._failures, self.problem, self.is_broken, self.resumes_at = 0, None, False, 0
        return None

    def to_excuse(self, running: int) -> list[Attempt]:
        """If the program is at fault, stop it, and return the attempts that must not count."""
        if not self._is_suspect or running:
            return []
        streak, self._streak = self._streak, []
        last = streak[-1][1]
        detail = f"The agent's program does nothing, whatever the item. {last.detail}"
        self._pause(Result("UNUSABLE", detail, last.said))
        return [attempt for attempt, _ in streak]

    @property
    def _is_suspect(self) -> bool:
        """An item that has failed before proves nothing, since the fault may be its own."""
        fresh = {attempt.item_id for attempt, _ in self._streak if attempt.number == 1}
        says_so = any(_NOT_LOGGED_IN.search(result.said) for _, result in self._streak)
        return len(fresh) >= _ALIKE or says_so or bool(self._streak and self.is_broken)

    def _pause(self, result: Result) -> str | None:
        self._failures += 1
        said = f" It said: {result.said}" if result.said else ""
        if result.outcome == "RATE_LIMITED":
            seconds = 6 * self._settings.backoff(self._failures, _LONGEST_LIMIT_SECONDS / 6)
            if result.until:
                left = (result.until - datetime.now(UTC)).total_seconds()
                seconds = min(max(left, seconds), 86_400)
            self.resumes_at = time.monotonic() + seconds
            return f"{result.detail}{said} It rests for {seconds:,.0f} s, and spends no attempt."
        self.is_broken = not result.may_pass or self._failures >= _TRIES
        seconds = _BROKEN_SECONDS if self.is_broken else self._settings.backoff(self._failures)
        self.resumes_at = time.monotonic() + seconds
        if self.is_broken and self.problem is None:
            remedy = "Mend that, and start `workseal run` again. No attempt was spent."
            self.problem = RunnerProblem("PROGRAM", f"{result.detail}{said}"[:1_000], remedy)
        return None


def _sign(result: Result) -> tuple[str | None, str]:
    return result.detail, re.sub(r"\d+", "", result.said)
