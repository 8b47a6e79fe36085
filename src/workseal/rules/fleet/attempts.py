"""An attempt is one run of an agent's program on an item, as its runner reports it.

Attempts are what the limits on retries and on money count. So they outlive their item, and a
withdrawal hides what a runner wrote but leaves its numbers.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from functools import reduce
from typing import Any

from workseal.refusals import Checks, Code, Obstacle, invalid, too_large
from workseal.rules import values
from workseal.rules.events import Event, EventKind, PartyOf, time_in
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.items import Item
from workseal.rules.work.roles import Role

DEFAULT_TTL_SECONDS = 300
BRIEFING_BYTES = 64 * 1024
DETAIL_LENGTH = 4_000
MOST_TOKENS = 10**12
MOST_USD = 10**9

_MOST_BRIEFED = 5_000
_NOTE_ID = re.compile("[nm]-[0-9]{1,16}")


class AttemptRole(StrEnum):
    WORKER = "WORKER"
    REVIEWER = "REVIEWER"


class AttemptOutcome(StrEnum):
    SUBMITTED = "SUBMITTED"
    COMPLETED = "COMPLETED"
    PLANNED = "PLANNED"
    APPROVED = "APPROVED"
    CHANGES_REQUESTED = "CHANGES_REQUESTED"
    ASKED = "ASKED"
    PAUSED = "PAUSED"
    NO_RESULT = "NO_RESULT"
    FAILED = "FAILED"
    TIMED_OUT = "TIMED_OUT"
    SILENT = "SILENT"
    FLOODED = "FLOODED"
    LOST = "LOST"
    RATE_LIMITED = "RATE_LIMITED"
    OVER_BUDGET = "OVER_BUDGET"
    UNUSABLE = "UNUSABLE"
    STOPPED = "STOPPED"


# A reviewer that decides has not failed, and the other four are not the agent's doing.
_NOT_COUNTED = (
    AttemptOutcome.APPROVED,
    AttemptOutcome.CHANGES_REQUESTED,
    AttemptOutcome.RATE_LIMITED,
    AttemptOutcome.OVER_BUDGET,
    AttemptOutcome.UNUSABLE,
    AttemptOutcome.STOPPED,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Attempt:
    """Its briefing and its detail stay in the log, and the record has their events' numbers."""

    id: str
    item_id: str
    role: AttemptRole
    agent_id: str
    number: int  # Its place among those that counted since the last grant, when it began.
    attribution: Attribution  # Its runner's, for beginning it.
    expires_at: datetime
    commit: str | None = None
    provider: str | None = None
    model: str | None = None
    model_seq: int | None = None
    briefing_seq: int | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    outcome: AttemptOutcome | None = None
    ended_at: datetime | None = None
    ended_seq: int | None = None
    excused_seq: int | None = None
    is_excused: bool = False  # False again once the excuse is withdrawn.

    @property
    def is_open(self) -> bool:
        return self.outcome is None

    @property
    def is_counted(self) -> bool:
        return not self.is_excused and self.outcome not in _NOT_COUNTED

    @property
    def until(self) -> datetime:
        """The last moment at which it is known to have been open."""
        return self.ended_at or self.expires_at

    def is_live(self, now: datetime) -> bool:
        """A withdrawn attempt isn't live, so that another can begin on its item."""
        return self.is_open and self.attribution.trusted and self.expires_at > now

    def is_run_by(self, host: Actor) -> bool:
        return self.attribution.actor_id == host.id


@dataclass(frozen=True, slots=True)
class Usage:
    """What a runner knows of an attempt so far. The numbers are totals, and None is unknown."""

    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None


def folded(events: Sequence[Event], _: PartyOf) -> Attempt | None:
    if not events or events[0].kind != EventKind.ATTEMPT_BEGUN:
        return None
    return reduce(after, events[1:], begun(events[0]))


def begun(event: Event) -> Attempt:
    detail = event.detail
    attempt = Attempt(
        id=detail["attemptId"],
        item_id=event.item_id or "",
        role=AttemptRole(detail["role"]),
        agent_id=detail["agentId"],
        number=detail["number"],
        attribution=event.attribution,
        expires_at=datetime.fromisoformat(detail["expiresAt"]),
        commit=detail["commit"],
    )
    return after(attempt, event)


def after(attempt: Attempt, event: Event) -> Attempt:
    """The attempt after one more event."""
    detail = event.detail
    attempt = replace(
        attempt,
        expires_at=time_in(detail, "expiresAt") or attempt.expires_at,
        model_seq=event.seq if "model" in detail else attempt.model_seq,
        briefing_seq=event.seq if "briefing" in detail else attempt.briefing_seq,
        input_tokens=detail.get("inputTokens", attempt.input_tokens),
        output_tokens=detail.get("outputTokens", attempt.output_tokens),
        cost_usd=detail.get("costUsd", attempt.cost_usd),
    )
    if event.kind == EventKind.ATTEMPT_ENDED:
        outcome, at = AttemptOutcome(detail["outcome"]), time_in(detail, "endedAt")
        attempt = replace(attempt, outcome=outcome, ended_at=at, ended_seq=event.seq)
    if event.kind == EventKind.ATTEMPT_EXCUSED:
        attempt = replace(attempt, excused_seq=event.seq)
    return amended(attempt, event)


def amended(attempt: Attempt, event: Event) -> Attempt:
    """Take from an event those fields that a withdrawal or a redaction of it can change."""
    detail, is_trusted = event.detail, event.attribution.trusted
    is_first = event.kind == EventKind.ATTEMPT_BEGUN
    if is_first:
        attempt = replace(attempt, attribution=event.attribution, provider=detail.get("provider"))
    if event.seq == attempt.model_seq:
        attempt = replace(attempt, model=detail["model"] if is_trusted or is_first else None)
    return replace(attempt, is_excused=is_trusted) if event.seq == attempt.excused_seq else attempt


def risen(attempt: Attempt, usage: Usage) -> dict[str, Any]:
    """The facts for the totals that have gone up. A lower one is ignored."""
    totals = {
        "inputTokens": (attempt.input_tokens, usage.input_tokens),
        "outputTokens": (attempt.output_tokens, usage.output_tokens),
        "costUsd": (attempt.cost_usd, usage.cost_usd),
    }
    return {
        name: new
        for name, (old, new) in totals.items()
        if new is not None and (old is None or new > old)
    }


def end_of(attempt: Attempt, outcome: AttemptOutcome, now: datetime) -> datetime:
    """A lost attempt ends at its expiry, so finding it late doesn't use up today's budget."""
    return min(now, attempt.expires_at) if outcome is AttemptOutcome.LOST else now


def check_usage(usage: Usage) -> Checks:
    return [
        values.short_text("model", usage.model, 1_000),
        values.within("inputTokens", usage.input_tokens, 0, MOST_TOKENS),
        values.within("outputTokens", usage.output_tokens, 0, MOST_TOKENS),
        values.within("costUsd", usage.cost_usd, 0, MOST_USD),
    ]


def check_briefing(text: str | None) -> Obstacle | None:
    if text and len(text.encode(errors="surrogatepass")) > BRIEFING_BYTES:
        return too_large("briefing", "64 KiB", "Send its first part.")
    return values.storable("briefing", text)


def check_note_ids(ids: Sequence[str]) -> Obstacle | None:
    if len(ids) > _MOST_BRIEFED:
        return too_large("briefedWith", f"{_MOST_BRIEFED:,} ids", "Send a briefing's `noteIds`.")
    is_each_an_id = all(_NOTE_ID.fullmatch(each) for each in ids)
    return None if is_each_an_id else invalid("briefedWith", "must be ids of notes or memories")


def under_way(attempt: Attempt, now: datetime) -> Obstacle | None:
    if not attempt.is_live(now):
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{attempt.item_id} has an attempt under way: {attempt.id}.",
        remedy="Take other work, or wait until it ends or expires.",
        ids=(attempt.item_id, attempt.id),
    )


def anothers(attempt: Attempt, host: Actor) -> Obstacle | None:
    if attempt.is_run_by(host):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{attempt.id} is another runner's attempt.",
        remedy="Leave it to that runner. Once it has expired, any runner may end it.",
        ids=(attempt.id,),
    )


def was_withdrawn(attempt: Attempt) -> Obstacle | None:
    if attempt.attribution.trusted:
        return None
    return Obstacle(
        Code.WITHHELD,
        message=f"{attempt.id} is withheld, because its runner's writes were withdrawn.",
        remedy="Leave it. The item's next attempt ends it, and a person can grant more.",
        ids=(attempt.id,),
    )


def has_ended(attempt: Attempt) -> Obstacle | None:
    if attempt.is_open:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{attempt.id} has ended, as {attempt.outcome}.",
        remedy="Stop its agent, and begin another attempt if the item needs one.",
        ids=(attempt.id,),
    )


def strays(attempt: Attempt, reviewer: Actor, item_id: str, now: datetime) -> Obstacle | None:
    """An agent with an open attempt may decide only on that attempt's item.

    Otherwise one worker could approve another's work, and the chosen reviewer would never see it.
    A withdrawn attempt counts only until it expires, since no runner is allowed to end it.
    """
    is_over = not attempt.attribution.trusted and attempt.expires_at <= now
    if is_over or attempt.agent_id != reviewer.party or attempt.item_id == item_id:
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"You were started for {attempt.item_id}, so you can't decide on {item_id}.",
        remedy="Leave it to its reviewer.",
        ids=(item_id, attempt.id),
    )


def in_review(item: Item) -> Obstacle | None:
    """A worker makes no attempt on an item in REVIEW, since its claim would be one to review."""
    if item.role is not Role.REVIEW:
        return None
    message = f"{item.id} is in REVIEW, where only a reviewer makes an attempt."
    return Obstacle(Code.INVALID_TRANSITION, message, "Take other work.", (item.id,))
