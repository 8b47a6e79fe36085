"""Notes: immutable text on an item. Writing a key again supersedes the note that had it."""

from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar

from workseal.refusals import Code, Obstacle, invalid
from workseal.rules import values
from workseal.rules.config.model import Approval, NoteRule
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.roles import Role


class Decision(StrEnum):
    APPROVE = "APPROVE"
    REJECT = "REJECT"


@dataclass(frozen=True, slots=True, kw_only=True)
class NoteHead:
    """What the gates need of a note."""

    id: str
    item_id: str
    key: str | None
    is_blank: bool
    party: str | None
    attribution: Attribution
    endorser_party: str | None = None
    valid_from: datetime | None = None
    valid_until: datetime | None = None
    decision: Decision | None = None
    review_seq: int | None = None  # That review's event, which has its author and reason.
    reviewed_by_person: bool | None = None

    def has_begun(self, now: datetime) -> bool:
        return self.valid_from is None or self.valid_from <= now

    def is_valid(self, now: datetime) -> bool:
        return self.has_begun(now) and (self.valid_until is None or now < self.valid_until)

    def is_approved_for(self, rule: NoteRule) -> bool:
        is_enough = bool(self.reviewed_by_person) or rule.approval is not Approval.PERSON
        return self.decision is Decision.APPROVE and is_enough


@dataclass(frozen=True, slots=True, kw_only=True)
class Note(NoteHead):
    id_prefix: ClassVar[str] = "n-"

    body: str
    salt: str | None  # Of the body's digest in the log. Redaction drops it.
    created_at: datetime
    signature: str | None = None
    public_key: str | None = None  # The JWK that the signature was checked with.
    import_key: str | None = None  # Recognises an imported note when its file comes again.
    tombstone: str | None = None  # Set while it is rejected.
    supersedes_id: str | None = None
    superseded_by_id: str | None = None

    @property
    def redacted(self) -> bool:
        return self.salt is None

    @property
    def subject_id(self) -> str | None:
        """The item that its events are about."""
        return self.item_id

    @property
    def more_facts(self) -> dict[str, Any]:
        """What the event that writes it says, besides what it says of every note."""
        return {}


@dataclass(frozen=True, slots=True)
class ExpectedNote:
    key: str
    role: Role
    required: bool
    description: str | None
    guidance: str | None
    skill: str | None
    max_length: int | None
    needs_approval: bool
    is_met: bool
    shortfall: str | None


def check_note(at: str, key: str | None, body: str) -> list[Obstacle | None]:
    return [values.short_text(f"{at}key", key), values.long_text(f"{at}body", body)]


def check_window(at: str, valid_from: datetime | None, until: datetime | None) -> Obstacle | None:
    is_empty = valid_from is not None and until is not None and until <= valid_from
    return invalid(f"{at}validUntil", "must be after validFrom") if is_empty else None


def written_after(current: NoteHead | None, seq: int) -> Obstacle | None:
    if current is None or current.attribution.seq <= seq:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"{current.id} was written under this key meanwhile, so nothing was written.",
        remedy="Read it, and then write yours again if it should supersede that.",
        ids=(current.id,),
    )


def already_expired(key: str | None, until: datetime | None, now: datetime) -> Obstacle | None:
    """Under a key, such a note would replace the one in force with nothing."""
    if key is None or until is None or now < until:
        return None
    problem = f"has passed, so no note under the key {key} would be in force"
    return invalid("validUntil", problem, "Give a later time. A note on the past needs no key.")


def redacted(note: Note) -> Note:
    """The note without its text. The salt goes too, so the log's digest can't confirm a guess."""
    gone = replace(note, salt=None, signature=None, public_key=None, tombstone=None)
    return replace(gone, body="", is_blank=True)


def too_long(rule: NoteRule | None, body: str) -> Obstacle | None:
    """The configuration's `note_limits` says whether this refuses the note or is only a warning."""
    if rule is None or rule.max_length is None or len(body) <= rule.max_length:
        return None
    return Obstacle(
        Code.NOTE_BODY_TOO_LONG,
        message=f"The note {rule.key} has {len(body):,} characters, over its {rule.max_length:,}.",
        remedy="Shorten it.",
        ids=(rule.key,),
    )
