"""Tells the person, once each, of the things that need them."""

import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from workseal.client import Need, RunnerProblem
from workseal.render.attempts import need_lines
from workseal.runner.context import Context
from workseal.runner.drivers.command import with_files_found
from workseal.runner.settings import PERSON
from workseal.text.quoting import harmless

_NOTIFY_SECONDS = 30
_MOST_AT_ONCE = 5


class Notices:
    def __init__(self, context: Context, root: Path) -> None:
        self._context, self._root = context, root
        self._reported: list[RunnerProblem] | None = None
        self._told: set[str] = set()
        self._has_failed = False

    def report(self, problems: list[RunnerProblem]) -> None:
        """Record the runner's own problems in the graph, where `needs` finds them."""
        if problems != self._reported:
            by_person = self._context.settings.reviewer == PERSON
            self._context.host.report_runner(problems, person_reviews=by_person)
            self._reported = problems

    def tell(self) -> None:
        needs = list(self._context.host.needs())
        new = [need for need in needs if need.key not in self._told]
        self._told = {need.key for need in needs}
        for need in new:
            for line in need_lines(need):
                self._context.say(line)
        for message in _messages(new):
            self._notify(f"Workseal, {self._context.host.address.workspace}: {message}")

    def _notify(self, message: str) -> None:
        if (words := self._context.settings.notify) is None:
            return
        command = [*with_files_found(words, self._root)[0], harmless(message)[:1_000]]
        try:
            subprocess.run(
                command,
                cwd=self._root,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_NOTIFY_SECONDS,
                check=True,
            )
        except (OSError, subprocess.SubprocessError) as error:
            if not self._has_failed:
                cause = getattr(error, "strerror", None) or getattr(error, "returncode", "timeout")
                self._context.say(
                    f"Warning: `notify` failed ({cause}). `workseal status` has it all."
                )
            self._has_failed = True


def _messages(needs: Sequence[Need]) -> Iterator[str]:
    for need in needs[:_MOST_AT_ONCE]:
        yield " ".join(filter(None, (need.message, need.text)))
    if len(needs) > _MOST_AT_ONCE:
        yield f"{len(needs) - _MOST_AT_ONCE:,} more things need you. Run `workseal status`."
