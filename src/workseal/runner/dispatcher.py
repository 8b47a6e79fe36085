"""Decides which attempt begins next."""

import time
from collections.abc import Collection, Container, Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile

from workseal.client import Attempt, ItemFilter, Refused, RunnerProblem, Submission
from workseal.client.enums import AttemptRole
from workseal.runner import budget
from workseal.runner.attempts import REVIEW_CODES, Run
from workseal.runner.context import Context
from workseal.runner.crew import Crew, Member
from workseal.runner.health import Health
from workseal.runner.outcomes import Result
from workseal.runner.progress import exhaustion_reason
from workseal.runner.steward import needs_check
from workseal.text.quoting import harmless

_MOST_TRIED = 500  # Ready items in one pass.
_MOST_REVIEWS = 10  # No workflow can ask for more.
_BACKED_OFF = ("NO_RESULT", "FAILED", "TIMED_OUT", "SILENT", "FLOODED")
_FATAL = ("UNAVAILABLE", "UNVERIFIED", "FORBIDDEN", "INVALID")


class Dispatcher:
    def __init__(self, context: Context, crew: Crew, under: str | None) -> None:
        self._context, self._host, self._crew = context, context.host, crew
        self._settings = context.settings
        self.filter: ItemFilter = {"under": under} if under else {}
        self._not_before: dict[str, float] = {}  # By item.
        self._timers: list[float] = []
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
        self._timers, spent = [], False
        for role, health in self.health.items():
            for attempt in health.to_excuse(_count(running, role)):
                self._host.excuse_attempt(attempt.id, "The agent's program was at fault.")
        candidates = (*self._reviews(running, queue), *self._work(running))
        for role, item_id, commit in candidates:
            if len(running) >= self._settings.slots:
                return
            if item_id in busy or any(run.attempt.item_id == item_id for run in running):
                continue
            if self._is_due(role, item_id, running) and (
                member := self._member_for(role, item_id, commit, running)
            ):
                try:
                    yield self._begin(member, role, item_id, commit, running)
                except Refused as refused:
                    if refused.code in _FATAL:
                        raise
                    if refused.code == "ATTEMPTS_EXHAUSTED":
                        self._pause(item_id, role)
                    if spent := refused.code == "BUDGET_SPENT":
                        break
        self.budget_problem = budget.problem_of(self._settings, self._host) if spent else None

    def _reviews(
        self, running: Collection[Run], queue: Sequence[Submission]
    ) -> Iterator[tuple[AttemptRole, str, str | None]]:
        if self._crew.reviewing is None or len(running) >= self._settings.slots:
            return
        submitted = {each.item_id: each for each in queue}
        for item in islice(self._host.ready({**self.filter, "roles": ["REVIEW"]}), _MOST_TRIED):
            if (found := submitted.get(item.id)) is None:
                last = self._host.item_code(item.id).submission
                if last is None or last.state != "OPEN":
                    yield "REVIEWER", item.id, None
            elif not needs_check(found) and REVIEW_CODES & {each.code for each in found.obstacles}:
                yield "REVIEWER", item.id, found.commit

    def _work(self, running: Collection[Run]) -> Iterator[tuple[AttemptRole, str, None]]:
        """Items that somebody has assigned to an idle worker come first."""
        if len(running) >= self._settings.slots:
            return
        self._assigned = {
            claim.item_id: worker
            for worker in self._idle_workers(running)
            for claim in self._host.claims_of(worker.agent.id)
        }
        ready = (item.id for item in islice(self._host.ready(self.filter), _MOST_TRIED))
        yield from (("WORKER", item_id, None) for item_id in (*self._assigned, *ready))

    def _is_due(self, role: AttemptRole, item_id: str, running: Collection[Run]) -> bool:
        health = self.health[role]
        at = max(self._not_before.get(item_id, 0), health.resumes_at)
        if at > time.monotonic():
            self._timers += [] if health.is_broken else [at]
            return False
        self._not_before.pop(item_id, None)
        return health.may_start(_count(running, role))

    def _member_for(
        self, role: AttemptRole, item_id: str, commit: str | None, running: Collection[Run]
    ) -> Member | None:
        if role == "WORKER":
            idle = self._idle_workers(running)
            free = (worker for worker in idle if worker not in self._assigned.values())
            return self._assigned.get(item_id) or next(free, None)
        # A second approval must come from a second reviewer.
        this_round = takewhile(lambda each: each.role == role, self._host.attempts(item_id))
        approvers = {
            a.agent_id for a in this_round if a.outcome == "APPROVED" and a.commit == commit
        }
        if len(approvers) >= _MOST_REVIEWS:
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
        return Run(self._context, member, attempt, share)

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
