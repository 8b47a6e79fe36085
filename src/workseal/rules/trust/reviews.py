"""A review is another party's approval or rejection of a note."""

import hashlib
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from workseal.refusals import Code, Obstacle
from workseal.rules.config.model import Approval, NoteRule
from workseal.rules.events import Event, EventKind
from workseal.rules.memory.memories import Memory
from workseal.rules.trust.actors import Actor, ActorKind
from workseal.rules.work.notes import Decision, Note, NoteHead


def may_review(note: Note, reviewer: Actor) -> Obstacle | None:
    """An imported memory stands under its importer's name, but isn't that one's own word."""
    if note.party != reviewer.party or (isinstance(note, Memory) and note.import_key):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{note.id} is by {reviewer.name} or its party, who can't review it.",
        remedy="Ask another maintainer. An actor and its delegates are one party.",
        ids=(note.id,),
    )


def reviewed(note: Note, review: Event | None) -> Note:
    """The note under this review, or under none."""
    facts = review.detail if review else {}
    decision = Decision(facts["decision"]) if review else None
    is_rejected = decision is Decision.REJECT
    return replace(
        note,
        decision=decision,
        review_seq=review.seq if review else None,
        reviewed_by_person=facts["reviewerKind"] == ActorKind.PERSON if review else None,
        tombstone=tombstone(note.body) if is_rejected and not note.redacted else None,
        attribution=note.attribution._replace(
            trusted=note.attribution.is_vouched and not is_rejected
        ),
    )


def last_trusted(note: Note, history: Sequence[Event]) -> Event | None:
    """The note's latest review that has not been withdrawn."""
    reviews = (e for e in history if e.kind == EventKind.NOTE_REVIEWED and e.attribution.trusted)
    return next((e for e in reversed(list(reviews)) if e.detail["noteId"] == note.id), None)


def tombstone(body: str) -> str:
    """A hash that recognises rejected text, whatever its case and spacing."""
    folded = unicodedata.normalize("NFKC", body).casefold()
    return hashlib.sha256("".join(folded.split()).encode()).hexdigest()


def tombstoned(rejected: NoteHead, review: Event | None) -> Obstacle:
    reason = review.detail.get("reason") if review else None
    where = f"as {rejected.id}" if isinstance(rejected, Memory) else f"on {rejected.item_id}"
    return Obstacle(
        Code.TOMBSTONED,
        message=f"This text was rejected {where}" + (f": {reason}" if reason else "."),
        remedy=f"Answer the objection in new words, or have a maintainer approve {rejected.id}.",
        ids=(rejected.id,),
    )


def awaits_review(rule: NoteRule | None, note: NoteHead) -> bool:
    """An agent's approval leaves a note waiting where the schema wants a person's."""
    if rule is None or rule.approval is Approval.NONE or note.decision is Decision.REJECT:
        return False
    return not note.is_approved_for(rule)
