"""What a digest says of each thing that happened."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum

from workseal.rules.code.submissions import ReturnReason
from workseal.rules.events import Event, EventKind, last_of
from workseal.rules.memory.memories import Memory
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.notes import Note

DEFAULT_PERIOD = timedelta(hours=12)
MOST_ENTRIES = 200  # In each part.
TEXT_LENGTH = 1_000


class DigestKind(StrEnum):
    LANDED = "LANDED"
    FINISHED = "FINISHED"
    RETURNED = "RETURNED"
    NOTE = "NOTE"
    MEMORY = "MEMORY"
    HANDOFF = "HANDOFF"
    ADVICE = "ADVICE"


@dataclass(frozen=True, slots=True)
class Entry:
    kind: DigestKind
    item_id: str | None
    attribution: Attribution
    whole_text: str | None = None
    submission_id: str | None = None
    reason: ReturnReason | None = None
    note_id: str | None = None

    @property
    def text(self) -> str | None:
        return self.whole_text[:TEXT_LENGTH] if self.whole_text else None

    @property
    def is_cut(self) -> bool:
        return len(self.whole_text or "") > TEXT_LENGTH


@dataclass(frozen=True, slots=True)
class Part:
    nodes: Sequence[Entry] = ()
    total_count: int = 0
    withheld_count: int = 0


def entry_of(event: Event, note: Note | None, beside: Sequence[Event]) -> Entry:
    """`beside` are other events about the item that were written together with this one."""
    detail, item_id, by = event.detail, event.item_id, event.attribution
    if isinstance(note, Memory):
        return Entry(DigestKind.MEMORY, item_id, note.attribution, note.body, note_id=note.id)
    if note:
        is_handoff = any(other.detail.get("noteId") == note.id for other in beside)
        kind = DigestKind.HANDOFF if is_handoff else DigestKind.NOTE
        return Entry(kind, item_id, note.attribution, note.body, note_id=note.id)
    if event.kind == EventKind.INBOX_SENT:
        return Entry(DigestKind.ADVICE, item_id, by, detail["body"])
    if event.kind == EventKind.SUBMISSION_LANDED:
        return Entry(DigestKind.LANDED, item_id, by, submission_id=detail["submissionId"])
    if detail["trigger"] == "COMPLETE":
        return Entry(DigestKind.FINISHED, item_id, by, detail.get("summary"))
    return _return(event, [other for other in beside if other.seq < event.seq])


def _return(move: Event, before: Sequence[Event]) -> Entry:
    returned = last_of(before, EventKind.SUBMISSION_RETURNED)
    requests = [each for each in before if each.detail.get("verdict") == "REQUEST_CHANGES"]
    facts = returned.detail if returned else {}
    reason = facts.get("reason") or (ReturnReason.CHANGES_REQUESTED if requests else None)
    texts = [move.detail.get("summary"), facts.get("detail")]
    texts += [each.detail.get("message") for each in requests]
    return Entry(
        DigestKind.RETURNED,
        move.item_id,
        move.attribution,
        next(filter(None, texts), None),
        facts.get("submissionId"),
        ReturnReason(reason) if reason else None,
    )
