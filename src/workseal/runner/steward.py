"""Checks and lands what has been submitted, and sees to it that a red target costs no attempt."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from workseal.client import CheckDefinition, Refused, RunnerProblem, Submission
from workseal.repository.bench import Bench, Outcome, held_by, open_bench, the_checks
from workseal.repository.checker import check_one, needs_check
from workseal.repository.errors import Interrupted, RepositoryError
from workseal.repository.lander import Lander
from workseal.runner.context import Context
from workseal.runner.progress import outcome_lines

_BENCH_SECONDS = 600  # How long a bench's results are kept. A failure may have been temporary.
_QUICK_TRIES = 4  # Two runners often get in each other's way for a moment.
_SLOW_SECONDS = 60


@dataclass(frozen=True)
class _Retry:
    tries: int
    at: float
    message: str | None = None  # None if it only waits for the target to be mended.


class Steward:
    """`work` runs on a thread of its own. While it runs, other threads may read only `waiting`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._stack, self._opened_at = ExitStack(), 0.0
        self._bench: Bench | None = None
        self._retries: dict[str, _Retry] = {}  # By submission.
        self._excused: set[tuple[str, str]] = set()  # Pairs of an item and a red merge base.
        self._red: list[str] = []  # The checks that the target fails.
        self._looked_at = 0.0
        self.waiting: set[str] = set()  # Items that failed only because the target is red.
        self.landed: list[str] = []

    def due(self, queue: Sequence[Submission]) -> list[Submission]:
        """Return the submissions that there is something to do about now."""
        open_ones = [each for each in queue if needs_check(each) or not each.obstacles]
        self._retries = {s.id: self._retries[s.id] for s in open_ones if s.id in self._retries}
        now = time.monotonic()
        return [s for s in open_ones if s.id not in self._retries or self._retries[s.id].at <= now]

    @property
    def should_look_at_target(self) -> bool:
        return bool(self._red) and time.monotonic() > self._looked_at + _SLOW_SECONDS

    @property
    def next_quick_try(self) -> float | None:
        return min((r.at for r in self._retries.values() if r.tries < _QUICK_TRIES), default=None)

    def problems(self) -> Iterator[RunnerProblem]:
        if self._red:
            target = self._context.code().target
            yield RunnerProblem(
                "TARGET_RED",
                f"{target} itself fails {the_checks(self._red)}. Work that fails only for that"
                " reason waits, and spends no attempt.",
                f"Mend {target}, or add an item that does.",
            )
        stuck = (each.message for each in self._retries.values() if each.tries >= _QUICK_TRIES)
        for message in list(dict.fromkeys(filter(None, stuck)))[:5]:
            yield RunnerProblem("LANDING", message[:1_000], "Mend that. It is tried each minute.")

    def work(self, due: Sequence[Submission]) -> None:
        try:
            bench = self._open_bench()
            self._look_at_target(bench)
            ready = {str(each.item_id) for each in due if not each.obstacles}
            for submission in filter(needs_check, due):
                self._note(checked := self._check(bench, submission), due)
                if checked.status == "PASSED" and not checked.obstacles:
                    ready.add(str(submission.item_id))
            if ready:
                for outcome in Lander(bench, sorted(ready)).land():
                    self._note(outcome, due)
        except (RepositoryError, Refused) as error:
            for submission in due:
                self._try_again(submission, str(error))
        except Interrupted:
            pass

    def close(self) -> None:
        self._stack.close()

    def _open_bench(self) -> Bench:
        context, bench = self._context, self._bench
        is_fresh = time.monotonic() < self._opened_at + _BENCH_SECONDS
        if bench and is_fresh and bench.workflow == (context.host.workspace().config or ""):
            return bench
        self._bench = None
        self._stack.close()
        opened = open_bench(
            context.host,
            context.repository.git.folder,
            secrets=context.secrets,
            sandboxed=context.sandbox.is_real,
            stop=context.stop,
        )
        self._bench, self._opened_at = self._stack.enter_context(opened), time.monotonic()
        return self._bench

    def _check(self, bench: Bench, submission: Submission) -> Outcome:
        try:
            self._excuse_if_base_is_red(bench, submission)
        except (RepositoryError, Refused) as error:
            return held_by(submission, error)
        return check_one(bench, submission)

    def _excuse_if_base_is_red(self, bench: Bench, submission: Submission) -> None:
        """Excuse the worker's attempt if its commit fails only because its merge base does.

        This comes before the failure is recorded, so that no crash can leave the attempt counted.
        """
        item_id, commit, tip = str(submission.item_id), submission.commit, bench.target()
        bench.repository.require_submitted(commit, bench.code.remote)
        checks = bench.checks_of([submission])
        failed = [check for check in checks if not bench.runner.run(check, commit).result.passed]
        base = next(iter(bench.scratch.merge_bases(tip, commit)), None) if failed else None
        if not base or (item_id, base) in self._excused:
            return
        if all(_fails_alike(bench, check, base, commit) for check in failed):
            self._excused.add((item_id, base))
            last = next((a for a in bench.client.attempts(item_id) if a.role == "WORKER"), None)
            if last and last.is_counted:
                bench.client.excuse_attempt(last.id, f"{bench.code.target} itself was red.")
            self._red = [check.name for check in failed]
            self.waiting.add(item_id)
            self._look_at_target(bench)

    def _look_at_target(self, bench: Bench) -> None:
        """If it was red, see whether it still is."""
        self._looked_at = time.monotonic()
        if self._red:
            checks, tip = [c for c in bench.code.checks if c.name in self._red], bench.target()
            self._red = [c.name for c in checks if not bench.runner.run(c, tip).result.passed]
            if not self._red:
                self._retries.clear()
                self.waiting.clear()

    def _note(self, outcome: Outcome, due: Sequence[Submission]) -> None:
        submission = next((each for each in due if each.item_id == outcome.item_id), None)
        if outcome.status == "TARGET_RED":
            assert self._bench
            self._red = [check.name for check in self._bench.checks_of(due)]
            self._look_at_target(self._bench)
        elif submission and outcome.status == "WAITING":
            self._retries[submission.id] = _Retry(_QUICK_TRIES, time.monotonic() + _SLOW_SECONDS)
        elif submission and outcome.status == "HELD":
            reasons = (each.message for each in outcome.obstacles)
            self._try_again(
                submission, " ".join([f"{outcome.item_id}:", outcome.message, *reasons])
            )
        else:
            for line in outcome_lines(outcome):
                self._context.say(line)
        if outcome.status == "LANDED":
            self.landed.append(str(outcome.item_id))
            assert self._bench
            self._look_at_target(self._bench)

    def _try_again(self, submission: Submission, message: str) -> None:
        tries = before.tries + 1 if (before := self._retries.get(submission.id)) else 1
        seconds = 2 ** (tries - 2) if tries < _QUICK_TRIES else _SLOW_SECONDS
        self._retries[submission.id] = _Retry(tries, time.monotonic() + seconds, message)


def _fails_alike(bench: Bench, check: CheckDefinition, base: str, commit: str) -> bool:
    """Whether a check fails at the base too, and the commit has broken no test of its own."""
    before, after = bench.runner.run(check, base).result, bench.runner.run(check, commit).result
    return not before.passed and set(after.failed_tests) <= set(before.failed_tests)
