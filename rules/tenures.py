"""What a claim and a lease have in common: each lasts until it is ended, or lapses by the clock."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Self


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
