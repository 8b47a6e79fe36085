"""Decides which attempt begins next."""

import time
from collections.abc import Collection, Container, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from workseal.client import Attempt, ItemFilter, Refused, RunnerProblem, Submission
from workseal.client.enums import AttemptRole
from workseal.runner import budget, reviews
from workseal.runner.attempts import Run
from workseal.runner.context import Context
from workseal.runner.crew import Crew, Member
from workseal.runner.health import Health
from workseal.runner.outcomes import Result
from workseal.runner.progress import exhaustion_reason
from workseal.text.quoting import harmless

_MOST_TRIED = 500  # Ready items in one pass.
_MOST_REVIEWS = 10  # No workflow can ask for more.
_BACKED_OFF = ("NO_RESULT", "FAILED", "TIMED_OUT", "SILENT", "FLOODED")
# Refusals that aren't printed. A spent budget is reported as a problem, and the others mean that
# somebody else was quicker.
_UNSAID = ("BUDGET_SPENT", "CONFLICT", "ALREADY_CLAIMED", "STALE_COMMIT", "INVALID_TRANSITION")


class Dispatcher:
    def __init__(self, context: Context, crew: Crew, under: str | None) -> None:
        self._context, self._host, self._crew = context, context.host, crew
        self._settings = context.settings
        self.filter: ItemFilter = {"under": under} if under else {}
        self._not_before: dict[str, float] = {}  # By item.
        self._timers: list[float] = []
        self._said: set[str] = set()
        self._assigned: dict[str, Member] = {}  # By item.
        self.health = {role: Health(self._settings) for role in ("WORKER", "REVIEWER")}
        self.budget_problem: RunnerProblem | None = None

    @property
    def next_try(self) -> float | None:
        """When something that the last pass put off may begin."""
        return min(self._timers, default=None)

    def note(self, attempt: Attempt, result: Result) -> None:
        if line := self.health[attempt.role].note(attempt, result):
            self._context.say(line)
        if result.outcome in _BACKED_OFF and attempt.number < self._settings.attempts:
            wait = self._settings.backoff(attempt.number)
            self._not_before[attempt.item_id] = time.monotonic() + wait

    def begin(
        self, running: Collection[Run], queue: Sequence[Submission], busy: Container[str]
    ) -> Iterator[Run]:
        """Yield the attempts that it has begun. The caller adds each to `running` at once.

        Reviews come first, since they finish work. Items in `busy` are passed over.
        """
        self._timers = []
        for role, health in self.health.items():
            if not _count(running, role):
                for attempt in health.to_excuse():
                    self._host.excuse_attempt(attempt.id, "The agent's program was at fault.")
        if len(running) >= self._settings.slots:
            return
        is_spent = False
        for role, item_id, commit in (*self._reviews(queue), *self._work(running)):
            is_taken = item_id in busy or any(run.attempt.item_id == item_id for run in running)
            if is_taken or not self._is_due(role, item_id, running):
                continue
            try:
                if member := self._member_for(role, item_id, commit, running):
                    yield self._begin(member, role, item_id, commit, running)
            except Refused as refused:
                is_spent = refused.code == "BUDGET_SPENT"
                self._deal_with(refused, item_id, role)
            if is_spent or len(running) >= self._settings.slots:
                break
        self.budget_problem = budget.problem_of(self._settings, self._host) if is_spent else None
        for health in self.health.values():
            if not running and health.confirm() and not health.problem:
                self._timers.append(health.resumes_at)

    def _deal_with(self, refused: Refused, item_id: str, role: AttemptRole) -> None:
        if refused.code in ("UNAVAILABLE", "UNVERIFIED"):
            raise refused
        if refused.code == "ATTEMPTS_EXHAUSTED":
            self._pause(item_id, role)
        elif refused.code not in _UNSAID and str(refused) not in self._said:
            self._said.add(str(refused))
            self._context.say(f"{item_id}: not started. {refused}")

    def _reviews(self, queue: Sequence[Submission]) -> list[tuple[AttemptRole, str, str | None]]:
        # This runs even with no reviewer, since it also completes the items that need no review.
        found = list(reviews.to_review(self._host, self.filter, queue))
        return [("REVIEWER", *each) for each in found] if self._crew.reviewing else []

    def _work(self, running: Collection[Run]) -> Iterator[tuple[AttemptRole, str, None]]:
        """Items that somebody has assigned to an idle worker come first."""
        self._assigned = {
            claim.item_id: worker
            for worker in self._idle_workers(running)
            for claim in self._host.claims_of(worker.agent.id)
        }
        ready = [item.id for item in islice(self._host.ready(self.filter), _MOST_TRIED)]
        ready.sort(key=lambda item_id: item_id in self.health["WORKER"].doubted)
        yield from (("WORKER", item_id, None) for item_id in (*self._assigned, *ready))

    def _is_due(self, role: AttemptRole, item_id: str, running: Collection[Run]) -> bool:
        health = self.health[role]
        at = max(self._not_before.get(item_id, 0), health.resumes_at)
        if at > time.monotonic():
            if not health.problem:
                self._timers.append(at)
            return False
        self._not_before.pop(item_id, None)
        return health.may_start(item_id, _count(running, role))

    def _member_for(
        self, role: AttemptRole, item_id: str, commit: str | None, running: Collection[Run]
    ) -> Member | None:
        if role == "WORKER":
            idle = self._idle_workers(running)
            free = (worker for worker in idle if worker not in self._assigned.values())
            return self._assigned.get(item_id) or next(free, None)
        # A second approval must come from a second reviewer.
        approvers = reviews.approvers(self._host, item_id, commit)
        codes = {each.code for each in self._host.obstacles(item_id, "COMPLETE")}
        most = _MOST_REVIEWS if "APPROVAL_MISSING" in codes else self._settings.attempts
        if len(approvers) >= most:
            reason = f"{most} reviewers approved it, and it still lacks a review or a review note."
            self._host.stop_attempts(item_id, reason)
            return None
        return self._crew.reviewer(approvers | {run.member.agent.id for run in running})

    def _idle_workers(self, running: Collection[Run]) -> list[Member]:
        at_work = {run.member.agent.id for run in running}
        return [worker for worker in self._crew.workers if worker.agent.id not in at_work]

    def _begin(
        self,
        member: Member,
        role: AttemptRole,
        item_id: str,
        commit: str | None,
        running: Collection[Run],
    ) -> Run:
        settings = self._settings
        attempt = self._host.begin_attempt(
            item_id,
            member.agent.id,
            role,
            attempts=settings.attempts,
            provider=member.driver.provider,
            model=member.agent.model,
            commit=commit,
            ttl_seconds=settings.claim_seconds,
            budget_usd=settings.budget_usd,
            budget_tokens=settings.budget_tokens,
        )
        self.budget_problem = None
        promised = [(run.share, run.heartbeat.reported) for run in running]
        free = settings.slots - len(running)
        share = budget.share(settings, self._host.spending(), promised, free)
        return Run(self._context, member, attempt, share, item_id in self.health[role].at_fault)

    def _pause(self, item_id: str, role: AttemptRole) -> None:
        counted = (a for a in self._host.attempts(item_id) if a.role == role and a.is_counted)
        last = list(islice(counted, self._settings.attempts))
        came_back = _why_returned(self._host.item_code(item_id).submission)
        with suppress(Refused):  # Another runner was quicker.
            self._host.stop_attempts(item_id, exhaustion_reason(last, came_back))


def _count(running: Collection[Run], role: str) -> int:
    return sum(run.attempt.role == role for run in running)


def _why_returned(submission: Submission | None) -> str | None:
    if submission is None:
        return None
    failed = [check for check in submission.checks if not check.passed]
    tests = [name for check in failed for name in check.failed_tests or [check.name]]
    requests = [each.message for each in submission.decisions if each.verdict != "APPROVE"]
    parts = [
        submission.return_detail,
        tests and f"These failed: {', '.join(tests[:5])}.",
        submission.conflict_files and f"The files: {', '.join(submission.conflict_files[:5])}.",
        requests and f"Its reviewer requested changes: {requests[-1]}",
    ]
    return harmless(" ".join(str(part) for part in parts if part))[:1_000]
