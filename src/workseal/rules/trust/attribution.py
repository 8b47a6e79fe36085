"""Who wrote a record, and what the server made of that claim."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple


class Trust(StrEnum):
    ANY = "ANY"
    VERIFIED = "VERIFIED"
    APPROVED = "APPROVED"


class Verdict(StrEnum):
    ABSENT = "ABSENT"
    UNCHECKED = "UNCHECKED"
    VERIFIED = "VERIFIED"
    REJECTED = "REJECTED"
    UNAVAILABLE = "UNAVAILABLE"


class Binding(StrEnum):
    TOKEN = "TOKEN"
    REQUEST = "REQUEST"


class Attribution(NamedTuple):
    """The author of the event `seq`, kept on each record that the event wrote."""

    seq: int
    at: datetime
    verdict: Verdict
    trusted: bool  # Whether verified reads show the record, and gates count it.
    actor_id: str | None = None
    claimed_name: str | None = None
    reason: str | None = None
    verifier: str | None = None
    binding: Binding | None = None
    stale_key_seconds: int | None = None
    withdrawn_seq: int | None = None  # The event that withdrew it.
    endorsed_by: str | None = None
    endorsed_seq: int | None = None

    @property
    def withdrawn(self) -> bool:
        return self.withdrawn_seq is not None

    @property
    def is_vouched(self) -> bool:
        """Whether a verified actor vouches for the record, as its author or by endorsing it."""
        return bool(self.endorsed_by) or (self.verdict is Verdict.VERIFIED and not self.withdrawn)
