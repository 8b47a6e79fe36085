"""Leases: an item's exclusive hold on a shared resource while it is in WORK."""

from dataclasses import dataclass
from datetime import datetime

from workseal.rules.work.claims import Tenure

DEFAULT_TTL_SECONDS = 3_600


@dataclass(frozen=True, slots=True, kw_only=True)
class Lease(Tenure):
    """One interval: a renewal extends it, and a takeover closes it and opens another."""

    resource: str
    acquired_at: datetime
