"""The log: events numbered without gaps, each hashed over its content and the hash before it."""

import hashlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple, NewType

import orjson

from workseal.rules.trust.attribution import Attribution


class EventKind(StrEnum):
    """docs/graph-model.md says what each holds. An import adds kinds that begin with IMPORTED."""

    WORKSPACE_CREATED = "workspace.created"
    WORKSPACE_CONFIGURED = "workspace.configured"
    ACTOR_ENROLLED = "actor.enrolled"
    ACTOR_UPDATED = "actor.updated"
    ACTOR_REVOKED = "actor.revoked"
    INVITATION_MADE = "invitation.made"
    INVITATION_USED = "invitation.used"
    INVITATION_REVOKED = "invitation.revoked"
    ITEM_CREATED = "item.created"
    ITEM_UPDATED = "item.updated"
    ITEM_ADVANCED = "item.advanced"
    ITEM_HANDED_OFF = "item.handed_off"
    ITEM_DELETED = "item.deleted"
    ITEM_UNDELETED = "item.undeleted"
    ITEM_RESTORED = "item.restored"
    DEPENDENCY_ADDED = "dependency.added"
    DEPENDENCY_REMOVED = "dependency.removed"
    DEPENDENCY_RESTORED = "dependency.restored"
    NOTE_WRITTEN = "note.written"
    NOTE_REVIEWED = "note.reviewed"
    NOTE_SUPERSEDED = "note.superseded"
    NOTE_REINSTATED = "note.reinstated"
    NOTE_REDACTED = "note.redacted"
    NOTE_FORGOTTEN = "note.forgotten"
    NOTE_PINNED = "note.pinned"
    NOTE_OUTDATED = "note.outdated"
    RECORDS_ENDORSED = "records.endorsed"
    WITHDRAWAL_RESTORED = "withdrawal.restored"
    WITHDRAWAL_FINISHED = "withdrawal.finished"
    EVENT_REDACTED = "event.redacted"
    CLAIM_TAKEN = "claim.taken"
    CLAIM_RENEWED = "claim.renewed"
    CLAIM_ENDED = "claim.ended"
    LEASE_TAKEN = "lease.taken"
    LEASE_RENEWED = "lease.renewed"
    LEASE_ENDED = "lease.ended"
    GATE_ADDED = "gate.added"
    GATE_PASSED = "gate.passed"
    GATE_VOIDED = "gate.voided"
    GATE_REMOVED = "gate.removed"
    GATE_RESTORED = "gate.restored"
    PLAN_STASHED = "plan.stashed"
    PLAN_ADOPTED = "plan.adopted"
    INBOX_SENT = "inbox.sent"
    INBOX_ACKNOWLEDGED = "inbox.acknowledged"
    AGENT_REGISTERED = "agent.registered"
    AGENT_SESSION = "agent.session"
    MESSAGE_SENT = "message.sent"
    MESSAGE_ACKNOWLEDGED = "message.acknowledged"
    ORCHESTRATION_UPDATED = "orchestration.updated"
    ORCHESTRATION_TESTED = "orchestration.tested"
    ORCHESTRATION_RESTORED = "orchestration.restored"
    STATE_UPDATED = "state.updated"
    STATE_PROPOSED = "state.proposed"
    STATE_RECORDED = "state.recorded"
    STATE_RESTORED = "state.restored"
    STATE_RECOMPUTED = "state.recomputed"
    SUBMISSION_MADE = "submission.made"
    SUBMISSION_INSPECTED = "submission.inspected"
    SUBMISSION_RETURNED = "submission.returned"
    SUBMISSION_VOIDED = "submission.voided"
    SUBMISSION_LANDED = "submission.landed"
    CHECK_REPORTED = "check.reported"
    REVIEW_DECIDED = "review.decided"
    WAIVER_GRANTED = "waiver.granted"
    WAIVER_ENDED = "waiver.ended"
    LANDING_BEGUN = "landing.begun"
    LANDING_FINISHED = "landing.finished"
    LANDING_ABANDONED = "landing.abandoned"
    COMMIT_ENDORSED = "commit.endorsed"
    ATTEMPT_BEGUN = "attempt.begun"
    ATTEMPT_UPDATED = "attempt.updated"
    ATTEMPT_ENDED = "attempt.ended"
    ATTEMPT_EXCUSED = "attempt.excused"
    RUNNER_REPORTED = "runner.reported"


IMPORTED = "imported."
ImportedKind = NewType("ImportedKind", str)  # IMPORTED, and then the other tool's own word.


def kinds_about(subject: str) -> tuple[EventKind, ...]:
    """The kinds whose name begins with this word, such as `gate`."""
    return tuple(kind for kind in EventKind if kind.partition(".")[0] == subject)


@dataclass(frozen=True, slots=True)
class Seal:
    """Text enters the hash as a salted digest, so that it can go while the chain still holds."""

    digest: str
    salt: str | None
    text: str | None  # As JSON. None where another record keeps the text and the salt.


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    item_id: str | None
    facts: str  # As JSON, kept byte for byte so that the hash needs no canonical form.
    seal: Seal | None
    attribution: Attribution
    previous_hash: str | None
    hash: str

    @property
    def seq(self) -> int:
        return self.attribution.seq

    @property
    def detail(self) -> dict[str, Any]:
        detail: dict[str, Any] = orjson.loads(self.facts)
        return detail | orjson.loads(self.seal.text) if self.seal and self.seal.text else detail


class NewEvent(NamedTuple):
    """An event that is yet to be logged."""

    kind: EventKind
    facts: Mapping[str, Any] | None = None
    text: Mapping[str, Any] | None = None


PartyOf = Callable[[Event], str]  # Gives the party of an event's author.


def last_of(events: Sequence[Event], *kinds: str) -> Event | None:
    return next((event for event in reversed(events) if event.kind in kinds), None)


def merged_detail(events: Iterable[Event], *kinds: str) -> dict[str, Any]:
    """The details of the events of these kinds, with a later value replacing an earlier one."""
    return {key: value for e in events if e.kind in kinds for key, value in e.detail.items()}


def time_in(detail: Mapping[str, Any], key: str) -> datetime | None:
    return datetime.fromisoformat(detail[key]) if detail.get(key) else None


def digest(salt: str, text: str) -> str:
    return hashlib.sha256((salt + text).encode()).hexdigest()


def seal(salt: str, text: Mapping[str, Any]) -> Seal:
    encoded = orjson.dumps(text).decode()
    return Seal(digest(salt, encoded), salt, encoded)


def chained(
    kind: str,
    item_id: str | None,
    facts: str,
    sealed: Seal | None,
    by: Attribution,
    previous_hash: str | None,
) -> Event:
    content = (
        previous_hash,
        by.seq,
        by.at.isoformat(timespec="microseconds"),
        kind,
        item_id,
        by.actor_id,
        by.claimed_name,
        by.verdict,
        by.reason,
        by.verifier,
        by.binding,
        facts,
        sealed.digest if sealed else None,
        *(() if by.stale_key_seconds is None else (by.stale_key_seconds,)),
    )
    hashed = hashlib.sha256(orjson.dumps(content)).hexdigest()
    return Event(kind, item_id, facts, sealed, by, previous_hash, hashed)


def seq_named(prefix: str, record_id: str) -> int | None:
    """The event behind an id such as `i-12`."""
    named = re.fullmatch(f"{prefix}-([1-9][0-9]{{0,15}})", record_id)
    return int(named[1]) if named else None
