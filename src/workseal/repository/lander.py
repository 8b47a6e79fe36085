"""`land`: the merge queue. The target only ever moves to a tip that passed its checks.

A landing is recorded as begun before the target moves, and as finished after. So after a crash at
any step, git shows which of the two is true, and the next run records that.
"""

from collections.abc import Generator, Iterator, Sequence

from workseal.client import CheckDefinition, Refused, Submission
from workseal.evidence.statements import MAX_FAILED_TESTS, MAX_NAME, storable
from workseal.repository.bench import (
    Bench,
    Outcome,
    Status,
    failure_details,
    held_by,
    outcome,
    the_checks,
)
from workseal.repository.checker import check_one, require_open
from workseal.repository.errors import RepositoryError, TargetMoved
from workseal.repository.runs import Run
from workseal.repository.stacks import Stack, build_stack, concerns_of_merging, hold_for_person

_MAX_RACES = 5  # How often someone else may move the target before we give up.


class Lander:
    def __init__(self, bench: Bench, item_ids: Sequence[str] = ()) -> None:
        self._bench, self._client, self._item_ids = bench, bench.client, item_ids
        self._settled: set[str] = set()  # Submissions that this run has reported on.
        self._behind_red: dict[str, Submission] = {}  # They fail only checks that the target fails.
        self._red: Outcome | None = None
        self._races = 0

    def land(self) -> Iterator[Outcome]:
        """Land all that is ready, and yield what becomes of each submission."""
        with self._bench.repository.sole_lander():
            self._bench.target()  # If it is missing, say so once.
            yield from self._recover()
            queue = self._bench.queue(self._item_ids)
            yield from self._already_landed(queue)
            uninspected = [s for s in queue if not (s.missing_checks or s.is_inspected)]
            for submission in uninspected:
                yield from self._inspect(submission)
            left = self._unsettled() if uninspected else self._unsettled_among(queue)
            while ready := [each for each in left if not each.obstacles]:
                yield from self._attempt(ready)
                left = self._unsettled()
            yield from self._what_is_left(left)

    def _recover(self) -> Iterator[Outcome]:
        bench = self._bench
        for landing in list(self._client.landings("BEGUN")):
            tip = bench.repository.tip_of(landing.target, bench.code.remote)
            if not bench.repository.contains(tip, landing.tip):
                self._client.abandon_landing(landing.id)
                continue
            self._client.finish_landing(landing.id)
            for merge in landing.merge_commits:
                for submission in self._client.submissions(merge):
                    if submission.id in landing.submission_ids:
                        landed = outcome("LANDED", submission, _landed(landing.target, merge))
                        yield self._settle(submission, landed)
            self._follow_remote(landing.tip)

    def _already_landed(self, queue: list[Submission]) -> Iterator[Outcome]:
        """Naming an item that has landed is no error, so that a command can be run again."""
        missing = set(self._item_ids) - {each.item_id for each in queue}
        for item_id in sorted(missing):
            last = self._client.item_code(item_id).submission
            if last is None or last.state != "LANDED":
                require_open(self._bench, [item_id], queue)
            elif last.id not in self._settled:
                yield outcome("LANDED", last, "It had landed already.")

    def _inspect(self, submission: Submission) -> Iterator[Outcome]:
        """Inspect a submission whose checks came from outside CI, which makes no inspection."""
        found = check_one(self._bench, submission)
        if found.status != "PASSED":
            yield self._settle(submission, found)
        elif any(obstacle.code == "PERSON_REQUIRED" for obstacle in found.obstacles):
            held = outcome("HELD", submission, "A PERSON must approve it first.", found.details)
            yield self._settle(submission, held)

    def _attempt(self, candidates: Sequence[Submission]) -> Iterator[Outcome]:
        """Stack these and test the tip. Land it, or else try each half in turn."""
        bench, stack = self._bench, build_stack(self._bench, candidates)
        yield from (self._settle(*pair) for pair in stack.settled)
        if not stack.merges:
            return
        if not bench.code.remote:  # Say so before the checks, which may be long.
            bench.repository.require_at_rest(bench.code.target)
        checks = bench.checks_of(stack.submissions)
        runs = [bench.runner.run_with_retry(check, stack.tip) for check in checks]
        failed = [(c, run) for c, run in zip(checks, runs, strict=True) if not run.result.passed]
        concerns = [] if failed else concerns_of_merging(bench, stack)
        refusal = None
        if not (failed or concerns):
            refusal = yield from self._move_target(stack, runs)
            if refusal is None:
                return
        if len(stack.submissions) > 1:
            middle = len(stack.submissions) // 2
            yield from self._attempt(stack.submissions[:middle])
            yield from self._attempt(stack.submissions[middle:])
            return
        [submission] = stack.submissions
        try:
            if refusal:
                raise refusal
            if failed:
                yield from self._blame(stack, failed)
            else:
                held = hold_for_person(bench, submission, stack.base, concerns)
                yield self._settle(submission, held)
        except Refused as error:  # It has changed since we listed it.
            yield self._settle(submission, held_by(submission, error))

    def _blame(self, stack: Stack, failed: list[tuple[CheckDefinition, Run]]) -> Iterator[Outcome]:
        """Send back a submission that fails alone, unless the target fails the same checks."""
        bench, [submission], target = self._bench, stack.submissions, self._bench.code.target
        before = [bench.runner.run_with_retry(check, stack.base).result for check, _ in failed]
        broken = [run.result for (_, run), was in zip(failed, before, strict=True) if was.passed]
        if not broken:
            message = f"{target} itself fails {the_checks([result.name for result in before])}."
            self._red = Outcome(
                "TARGET_RED", None, stack.base, message, (*failure_details(before),)
            )
            self._behind_red[submission.id] = submission
            return
        detail = (
            f"Merged with {target} at {stack.base[:12]}, it fails"
            f" {the_checks([result.name for result in broken])}. Merge {target}, and mend it."
        )
        self._client.return_submission(
            submission.id, "FAILED_ON_TARGET", detail=detail, envelopes=bench.envelopes(broken)
        )
        yield self._settle(
            submission, outcome("RETURNED", submission, detail, failure_details(broken))
        )

    def _move_target(
        self, stack: Stack, runs: list[Run]
    ) -> Generator[Outcome, None, Refused | None]:
        """Land a tip that passed. Return the refusal, if a submission is no longer ready."""
        bench, pairs = self._bench, list(zip(stack.submissions, stack.merges, strict=True))
        bench.scratch.hand_over(stack.tip, [stack.base, *(each.commit for each, _ in pairs)])
        flaky = [storable(name[:MAX_NAME]) for run in runs for name in run.flaky_tests]
        try:
            landing = self._client.begin_landing(
                stack.base,
                [(submission.id, merge) for submission, merge in pairs],
                bench.envelopes(run.result for run in runs),
                flaky_tests=flaky[:MAX_FAILED_TESTS],
            )
        except Refused as refusal:
            if refusal.code in ("CONFLICT", "UNAVAILABLE", "UNVERIFIED"):
                raise
            return refusal
        try:
            bench.repository.move_target(bench.code, stack.base, stack.tip)
        except RepositoryError as error:
            self._client.abandon_landing(landing.id)
            self._races += 1
            if isinstance(error, TargetMoved) and self._races < _MAX_RACES:
                return None  # They are still ready, so they will be stacked again.
            raise
        self._client.finish_landing(landing.id)
        self._red = None
        self._behind_red.clear()
        for submission, merge in pairs:
            landed = outcome("LANDED", submission, _landed(bench.code.target, merge))
            yield self._settle(submission, landed)
        self._follow_remote(stack.tip)
        return None

    def _follow_remote(self, tip: str) -> None:
        """Bring the local branch up to the remote's, if that takes only a fast-forward."""
        repository, code = self._bench.repository, self._bench.code
        local = repository.find(f"refs/heads/{code.target}") if code.remote else None
        if local and local != tip and repository.contains(tip, local):
            try:
                repository.move_branch(code.target, local, tip)
            except RepositoryError as error:
                self._bench.say(f"Warning: it has landed at {code.remote}, but here {error}")

    def _what_is_left(self, left: list[Submission]) -> Iterator[Outcome]:
        if self._red:
            yield self._red
        for submission in self._behind_red.values():
            yield outcome("WAITING", submission, "It waits for a submission that mends the target.")
        for submission in left:
            status: Status = "HELD" if self._item_ids else "WAITING"
            yield outcome(status, submission, "It is not ready.", obstacles=submission.obstacles)

    def _unsettled(self) -> list[Submission]:
        return self._unsettled_among(self._bench.queue(self._item_ids))

    def _unsettled_among(self, queue: list[Submission]) -> list[Submission]:
        passed_over = self._settled | self._behind_red.keys()
        return [each for each in queue if each.id not in passed_over]

    def _settle(self, submission: Submission, found: Outcome) -> Outcome:
        self._settled.add(submission.id)
        return found


def _landed(target: str, merge: str) -> str:
    return f"It is on {target} as {merge[:12]}."
