"""What a claim and a lease have in common: each lasts until it is ended, or lapses by the clock."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Self

from workseal.refusals import Obstacle
from workseal.rules import values
from workseal.rules.trust.actors import Actor, ActorKind


class HoldEnd(StrEnum):
    RELEASED = "RELEASED"
    EXPIRED = "EXPIRED"
    FINISHED = "FINISHED"
    FORCED = "FORCED"


@dataclass(frozen=True, slots=True, kw_only=True)
class Tenure:
    seq: int  # The event that took it.
    item_id: str
    actor_id: str
    expires_at: datetime | None
    ended_at: datetime | None = None
    end: HoldEnd | None = None

    def is_live(self, now: datetime) -> bool:
        return self.end is None and (self.expires_at is None or self.expires_at > now)

    def as_of(self, now: datetime) -> Self:
        """A lapse needs no write."""
        if self.end or self.is_live(now):
            return self
        return replace(self, ended_at=self.expires_at, end=HoldEnd.EXPIRED)

    def ended(self, how: HoldEnd, now: datetime) -> Self:
        """One that has lapsed closes as EXPIRED, dated at its expiry, whatever `how` is."""
        return replace(self, ended_at=now, end=how) if self.is_live(now) else self.as_of(now)


DEFAULT_TTL_SECONDS = 900
LONGEST_TTL_SECONDS = 86_400


@dataclass(frozen=True, slots=True, kw_only=True)
class Claim(Tenure):
    claimed_at: datetime


def check_ttl(ttl_seconds: int | None) -> Obstacle | None:
    return values.within("ttlSeconds", ttl_seconds, 1, LONGEST_TTL_SECONDS)


def expiry(actor: Actor, ttl_seconds: int | None, now: datetime) -> datetime | None:
    """A person's claim lasts until it is ended, unless it asks otherwise."""
    if ttl_seconds is None and actor.kind is ActorKind.PERSON:
        return None
    return now + timedelta(seconds=ttl_seconds or DEFAULT_TTL_SECONDS)
