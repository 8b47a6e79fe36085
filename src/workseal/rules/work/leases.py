"""A lease gives one item a shared resource to itself while it is in WORK."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from workseal.rules.events import Event, EventKind, PartyOf
from workseal.rules.work.claims import Reservation, reservation_fields

DEFAULT_TTL_SECONDS = 3_600


@dataclass(frozen=True, slots=True, kw_only=True)
class Lease(Reservation):
    """One interval: a renewal extends it, and a takeover closes it and opens another."""

    resource: str
    acquired_at: datetime

    @property
    def open_resource(self) -> str | None:
        """The resource, until the lease is closed. Open leases are found by it."""
        return None if self.end else self.resource

    @property
    def until(self) -> datetime | None:
        return self.ended_at or self.expires_at


def folded(events: Sequence[Event], _: PartyOf) -> Lease | None:
    if not events or events[0].kind != EventKind.LEASE_TAKEN:
        return None
    resource, at = events[0].detail["resource"], events[0].attribution.at
    return Lease(**reservation_fields(events), resource=resource, acquired_at=at)
