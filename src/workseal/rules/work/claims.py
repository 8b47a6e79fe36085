"""A claim gives one actor an item, until the claim is ended or its time runs out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, Self

from workseal.refusals import Code, Obstacle, too_large
from workseal.rules import values
from workseal.rules.events import Event, EventKind, PartyOf, merged_detail, time_in
from workseal.rules.trust.actors import Actor, ActorKind

DEFAULT_TTL_SECONDS = 900
LONGEST_TTL_SECONDS = 86_400
LONGEST_WAIT_SECONDS = 300


class HoldEnd(StrEnum):
    RELEASED = "RELEASED"
    EXPIRED = "EXPIRED"
    FINISHED = "FINISHED"
    FORCED = "FORCED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Reservation:
    """What a claim and a lease have in common."""

    seq: int  # The event that took it.
    item_id: str
    actor_id: str
    expires_at: datetime | None
    ended_at: datetime | None = None
    end: HoldEnd | None = None

    def is_live(self, now: datetime) -> bool:
        return self.end is None and (self.expires_at is None or self.expires_at > now)

    def as_of(self, now: datetime) -> Self:
        """The same, but marked as EXPIRED if its time has run out, which no write records."""
        if self.end or self.is_live(now):
            return self
        return replace(self, ended_at=self.expires_at, end=HoldEnd.EXPIRED)

    def ended(self, how: HoldEnd, now: datetime) -> Self:
        """One that has lapsed closes as EXPIRED, dated at its expiry, whatever `how` is."""
        return replace(self, ended_at=now, end=how) if self.is_live(now) else self.as_of(now)


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim(Reservation):
    claimed_at: datetime


def let_go(*, is_own: bool) -> HoldEnd:
    """How a claim ends when it is given up by its holder, or taken away by another."""
    return HoldEnd.RELEASED if is_own else HoldEnd.FORCED


def check_ttl(ttl_seconds: int | None) -> Obstacle | None:
    return values.within("ttlSeconds", ttl_seconds, 1, LONGEST_TTL_SECONDS)


def check_wait(seconds: int) -> Obstacle | None:
    if seconds > LONGEST_WAIT_SECONDS:
        remedy = "Wait for less, and ask again when the answer is null."
        return too_large("waitSeconds", f"{LONGEST_WAIT_SECONDS} seconds", remedy)
    return values.within("waitSeconds", seconds, 0, LONGEST_WAIT_SECONDS)


def expiry(actor: Actor, ttl_seconds: int | None, now: datetime) -> datetime | None:
    """A person's claim lasts until it is ended, unless it asks otherwise."""
    if ttl_seconds is None and actor.kind is ActorKind.PERSON:
        return None
    return now + timedelta(seconds=ttl_seconds or DEFAULT_TTL_SECONDS)


def folded(events: Sequence[Event], _: PartyOf) -> Claim | None:
    if not events or events[0].kind != EventKind.CLAIM_TAKEN:
        return None
    return Claim(**reservation_fields(events), claimed_at=events[0].attribution.at)


def reservation_fields(events: Sequence[Event]) -> dict[str, Any]:
    """The fields of a `Reservation`, from its events. The first of them took it."""
    taken, detail = events[0], merged_detail(events, *(event.kind for event in events))
    return {
        "seq": taken.seq,
        "item_id": taken.item_id,
        "actor_id": detail.get("holder", taken.attribution.actor_id),
        "expires_at": time_in(detail, "expiresAt"),
        "ended_at": time_in(detail, "endedAt"),
        "end": HoldEnd(detail["end"]) if "end" in detail else None,
    }


def held_by_another(claim: Claim, expected_id: str | None) -> Obstacle | None:
    if expected_id in (None, claim.actor_id):
        return None
    message = f"{claim.item_id} has another holder now, whose claim was left alone."
    return Obstacle(Code.CONFLICT, message, "Look at the item again.", (claim.item_id,))
