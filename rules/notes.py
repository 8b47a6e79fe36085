"""Notes: immutable text on an item. Writing a key again supersedes the note that had it."""

from dataclasses import dataclass
from datetime import datetime

from workseal.rules import values
from workseal.rules.actors import Actor, needs
from workseal.rules.config import NoteRule
from workseal.rules.items import Item
from workseal.rules.refusals import Code, Obstacle
from workseal.rules.roles import Role
from workseal.rules.trust import Attribution


@dataclass(frozen=True, slots=True)
class NoteHead:
    """What the gates need of a note."""

    id: str
    item_id: str
    key: str | None
    is_blank: bool
    party: str | None
    attribution: Attribution


@dataclass(frozen=True, slots=True)
class Note(NoteHead):
    body: str
    salt: str  # Of the body's digest in the log.
    created_at: datetime
    signature: str | None = None
    public_key: str | None = None  # The JWK that the signature was checked with.
    import_key: str | None = None  # Recognises an imported note when its file comes again.
    supersedes_id: str | None = None
    superseded_by_id: str | None = None


@dataclass(frozen=True, slots=True)
class ExpectedNote:
    key: str
    role: Role
    required: bool
    description: str | None
    guidance: str | None
    skill: str | None
    max_length: int | None
    is_met: bool


def check_note(at: str, key: str | None, body: str) -> list[Obstacle | None]:
    return [values.short_text(f"{at}key", key), values.long_text(f"{at}body", body)]


def too_long(rule: NoteRule | None, body: str) -> Obstacle | None:
    """By `note_limits`, this either refuses the note or is only a warning."""
    if rule is None or rule.max_length is None or len(body) <= rule.max_length:
        return None
    return Obstacle(
        Code.NOTE_BODY_TOO_LONG,
        message=f"The note {rule.key} has {len(body):,} characters, over its {rule.max_length:,}.",
        remedy="Shorten it.",
        ids=(rule.key,),
    )


def shortfall(rule: NoteRule, note: NoteHead | None, item: Item) -> str | None:
    """Why the current verified note under this key doesn't count; None if it does."""
    if note is None:
        return "missing"
    if note.is_blank:
        return "blank"
    if rule.role is Role.REVIEW and not _is_of_this_round(note, item):
        return "written before the work was last submitted"
    if rule.independent and note.party in item.workers:
        return "written by someone who worked on the item"
    return None


def expected(rule: NoteRule, note: NoteHead | None, item: Item) -> ExpectedNote:
    is_met = shortfall(rule, note, item) is None
    return ExpectedNote(
        rule.key,
        rule.role,
        rule.required,
        rule.description,
        rule.guidance,
        rule.skill,
        rule.max_length,
        is_met,
    )


def may_supersede(
    writer: Actor, note: NoteHead, author: Actor, rule: NoteRule | None, item: Item
) -> Obstacle | None:
    """Nobody supersedes an actor with more access, but for a review from an earlier round."""
    if rule and rule.role is Role.REVIEW and not _is_of_this_round(note, item):
        return None
    return needs(writer, author.access, f"Superseding this note by {author.name}", item.id)


def _is_of_this_round(note: NoteHead, item: Item) -> bool:
    is_submitted = (item.paused_from or item.role) in (Role.REVIEW, Role.TERMINAL)
    return is_submitted and note.attribution.seq > item.submitted_seq
