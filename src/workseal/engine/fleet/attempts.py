"""A runner's attempts: beginning one within its limits, keeping it alive, and ending it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from workseal.engine.change import Change
from workseal.engine.code.steps import host_of, judged_situation
from workseal.engine.command import Command
from workseal.engine.fleet.assignments import assign, claim_for
from workseal.engine.fleet.limits import counted_since_grant, require_budget, require_free_paths
from workseal.engine.fleet.roster import agent_called
from workseal.engine.prefetch import Load, Wanted, want, want_actors
from workseal.engine.situations import claimant_situation, situation_of
from workseal.engine.work.holders import end_claim, take_claim
from workseal.records.kinds import ATTEMPTS, ATTEMPTS_BY_ITEM
from workseal.refusals import Checks, Refusal, invalid, not_found, require
from workseal.rules import values
from workseal.rules.code import obstacles, submissions
from workseal.rules.events import EventKind
from workseal.rules.fleet import attempts, limits
from workseal.rules.fleet.agents import Agent
from workseal.rules.fleet.attempts import Attempt, AttemptOutcome, AttemptRole, Usage
from workseal.rules.fleet.limits import Limits
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.work import claims
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.evaluator import claim_obstacles


@dataclass(frozen=True)
class BeginAttempt(Command[str]):
    """Claim an item for an agent, if the limits allow. Returns the attempt's id."""

    item_id: str
    agent: str  # By DID or by name.
    role: AttemptRole
    limits: Limits
    provider: str | None = None
    model: str | None = None
    commit: str | None = None
    ttl_seconds: int = attempts.DEFAULT_TTL_SECONDS

    access = Access.MAINTAIN

    def check(self) -> Checks:
        is_misplaced = self.commit is not None and self.role is AttemptRole.WORKER
        return [
            *limits.check_limits(self.limits),
            values.short_text("provider", self.provider, 1_000),
            values.short_text("model", self.model, 1_000),
            submissions.check_hash("commit", self.commit),
            invalid("commit", "is for a reviewer", "Leave it out.") if is_misplaced else None,
            claims.check_ttl(self.ttl_seconds),
        ]

    def prefetch(self) -> Wanted:
        item = want(Load.ITEM_AND_NOTES, self.item_id) | want(ATTEMPTS_BY_ITEM, self.item_id)
        return item | want_actors(self.agent)

    async def apply(self, change: Change) -> str:
        await host_of(change, "Beginning an attempt")
        state, item = change.state, await change.item(self.item_id)
        agent = await agent_called(state, self.agent)
        for earlier in await state.find_all(ATTEMPTS_BY_ITEM, item.id):
            require(attempts.under_way(earlier, state.now))
            if earlier.is_open:
                await _end(change, earlier, AttemptOutcome.LOST, None, Usage())
        counted = await counted_since_grant(state, item.id, self.role)
        require(limits.exhausted(item.id, self.role, counted, self.limits))
        await require_budget(state, self.limits)
        if self.role is AttemptRole.WORKER:
            await require_free_paths(change, item)
        await self._claim(change, agent)

        facts = {
            "attemptId": f"a-{change.next_attribution.seq}",
            "role": self.role,
            "agentId": agent.id,
            "number": counted + 1,
            "commit": self.commit,
            "expiresAt": state.now + timedelta(seconds=self.ttl_seconds),
            **_given(budgetUsd=self.limits.budget_usd, budgetTokens=self.limits.budget_tokens),
        }
        text = _given(provider=self.provider, model=self.model)
        attempt = attempts.begun(change.log(EventKind.ATTEMPT_BEGUN, item.id, facts, text))
        state.put(ATTEMPTS, attempt)
        return attempt.id

    async def _claim(self, change: Change, agent: Agent) -> None:
        situation, ttl = await judged_situation(change, self.item_id), self.ttl_seconds
        if self.role is AttemptRole.WORKER:
            require(attempts.in_review(situation.item))
            await assign(change, self.item_id, agent, True, {}, ttl_seconds=ttl, to_merge=False)
        else:
            stale = obstacles.stale_commit(situation, self.commit)
            require(stale or obstacles.not_in_review(situation.item))
            await claim_for(change, self.item_id, agent, False, ttl)


@dataclass(frozen=True)
class UpdateAttempt(Command[None]):
    """The heartbeat. It extends the attempt and its agent's claim."""

    id: str
    usage: Usage = field(default_factory=Usage)
    briefing: str | None = None
    ttl_seconds: int = attempts.DEFAULT_TTL_SECONDS
    briefed_with: Sequence[str] = ()  # The ids of the notes and memories in the briefing.

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [
            *attempts.check_usage(self.usage),
            attempts.check_note_ids(self.briefed_with),
            attempts.check_briefing(self.briefing),
            claims.check_ttl(self.ttl_seconds),
        ]

    def prefetch(self) -> Wanted:
        return want(ATTEMPTS, self.id)

    async def apply(self, change: Change) -> None:
        attempt = await _attempt_called(change, self.id)
        require(attempts.anothers(attempt, change.actor) or attempts.has_ended(attempt))
        expires_at = change.state.now + timedelta(seconds=self.ttl_seconds)
        facts = {"expiresAt": expires_at, "hasBriefing": self.briefing is not None}
        facts |= {"briefedWith": list(self.briefed_with)} if self.briefed_with else {}
        text = _given(briefing=self.briefing)
        _record(change, attempt, EventKind.ATTEMPT_UPDATED, facts, text, self.usage)
        await _renew_claim(change, attempt, self.ttl_seconds)


@dataclass(frozen=True)
class EndAttempt(Command[None]):
    id: str
    outcome: AttemptOutcome
    detail: str | None = None
    usage: Usage = field(default_factory=Usage)

    access = Access.MAINTAIN

    def check(self) -> Checks:
        detail = values.short_text("detail", self.detail or None, attempts.DETAIL_LENGTH)
        return [detail, *attempts.check_usage(self.usage)]

    def prefetch(self) -> Wanted:
        return want(ATTEMPTS, self.id)

    async def apply(self, change: Change) -> None:
        attempt = await _attempt_to_settle(change, self.id)
        if attempt.is_open:
            await _end(change, attempt, self.outcome, self.detail or None, self.usage)
            return
        is_own = attempt.is_run_by(change.actor)
        is_late = is_own and attempt.outcome is AttemptOutcome.LOST
        require(None if is_late or attempt.outcome is self.outcome else attempts.has_ended(attempt))
        if is_own and attempts.risen(attempt, self.usage):
            _record(change, attempt, EventKind.ATTEMPT_UPDATED, {}, {}, self.usage)


@dataclass(frozen=True)
class ExcuseAttempt(Command[None]):
    """Take an attempt out of the count. What it cost still counts."""

    id: str
    reason: str

    access = Access.MAINTAIN

    def check(self) -> Checks:
        return [values.reason(self.reason)]

    def prefetch(self) -> Wanted:
        return want(ATTEMPTS, self.id)

    async def apply(self, change: Change) -> None:
        attempt = await _attempt_to_settle(change, self.id)
        if not attempt.is_excused:
            text = {"reason": self.reason}
            _record(change, attempt, EventKind.ATTEMPT_EXCUSED, {}, text, Usage())


async def _attempt_called(change: Change, attempt_id: str) -> Attempt:
    """A runner reaches its own even once their item is deleted, or has left its scope."""
    host = (await host_of(change, "Reporting on an attempt")).actor
    attempt = await change.state.find(ATTEMPTS, attempt_id)
    if attempt and (
        change.caller.scope is None
        or attempt.is_run_by(host)
        or await change.item_or_none(attempt.item_id)
    ):
        return attempt
    raise Refusal(not_found("attempt", attempt_id))


async def _attempt_to_settle(change: Change, attempt_id: str) -> Attempt:
    """One of the caller's own, or another runner's that has ended or expired."""
    attempt = await _attempt_called(change, attempt_id)
    require(attempts.was_withdrawn(attempt))
    require(attempts.anothers(attempt, change.actor) if attempt.is_live(change.state.now) else None)
    return attempt


def _record(
    change: Change,
    attempt: Attempt,
    kind: EventKind,
    facts: Mapping[str, Any],
    text: Mapping[str, Any],
    usage: Usage,
) -> None:
    facts = {"attemptId": attempt.id, **facts, **attempts.risen(attempt, usage)}
    text = {**text, **_given(model=None if usage.model == attempt.model else usage.model)}
    event = change.log(kind, attempt.item_id, facts, text)
    change.state.put(ATTEMPTS, attempts.after(attempt, event))


async def _end(
    change: Change, attempt: Attempt, outcome: AttemptOutcome, detail: str | None, usage: Usage
) -> None:
    facts = {"outcome": outcome, "endedAt": attempts.end_of(attempt, outcome, change.state.now)}
    _record(change, attempt, EventKind.ATTEMPT_ENDED, facts, _given(detail=detail), usage)
    if await _holder_for(change, attempt):
        end_claim(change, attempt.item_id, HoldEnd.RELEASED)


async def _renew_claim(change: Change, attempt: Attempt, ttl_seconds: int) -> None:
    """A claim that has only lapsed is taken again, if the agent could claim the item now."""
    state = change.state
    if (holder := await _holder_for(change, attempt)) is None:
        return
    situation = await situation_of(state, attempt.item_id)
    actor = holder if situation.holder else await state.actor(attempt.agent_id)
    if actor is None or actor.why_ended(state.now) or not change.sees(situation.item):
        return
    if not claim_obstacles(situation, await claimant_situation(state, actor), starts=False):
        await take_claim(replace(change, assignee=actor), attempt.item_id, ttl_seconds)


async def _holder_for(change: Change, attempt: Attempt) -> Actor | None:
    """Who has the item's claim, live or lapsed, if that is the agent or one of its delegates."""
    item = await change.state.item_or_none(attempt.item_id)
    holder = await change.state.actor(item.claim.actor_id) if item and item.claim else None
    return holder if holder and holder.party == attempt.agent_id else None


def _given(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
