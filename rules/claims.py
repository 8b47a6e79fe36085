"""A claim: one actor's hold on one item, until it ends or lapses."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from workseal.rules import values
from workseal.rules.actors import Actor, ActorKind
from workseal.rules.refusals import Obstacle
from workseal.rules.tenures import Tenure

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
