"""Who wrote a record, and what the server made of that claim."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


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


@dataclass(frozen=True, slots=True)
class Attribution:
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
