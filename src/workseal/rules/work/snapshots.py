"""An item as the log recorded it at some point: what an agent could see when it acted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from workseal.rules.events import Event, EventKind
from workseal.rules.work.item_history import fields_from
from workseal.rules.work.roles import Role


@dataclass(frozen=True, slots=True)
class Snapshot:
    item_id: str
    seq: int
    at: datetime
    title: str
    description: str | None
    role: Role
    priority: int
    holder_id: str | None
    blocker_ids: tuple[str, ...]
    superseded: tuple[str, ...]  # The notes that others had replaced by then.


def snapshot(history: Sequence[Event], shown: Sequence[Event], seq: int, at: datetime) -> Snapshot:
    """`history` is the item's events until then. Its text and blockers come from those `shown`."""
    role, holder_id, expires_at = Role.QUEUE, None, None
    blockers: dict[str, None] = {}
    superseded: dict[str, None] = {}
    writes, shown_seqs = list(shown), {event.seq for event in shown}
    for event in history:
        detail = event.detail
        match event.kind:
            case EventKind.ITEM_CREATED:
                role = Role(detail.get("role", role))
            case EventKind.ITEM_ADVANCED:
                role = Role(detail["to"])
            case EventKind.ITEM_RESTORED:
                writes = [write for write in writes if not _was_withdrawn(write, event.seq)]
            case EventKind.CLAIM_TAKEN | EventKind.CLAIM_RENEWED:
                holder_id, expires_at = detail.get("holder", holder_id), detail["expiresAt"]
            case EventKind.CLAIM_ENDED:
                holder_id = None
            case EventKind.DEPENDENCY_ADDED if (
                detail["kind"] == "BLOCKS" and event.seq in shown_seqs
            ):
                blockers[detail["from"]] = None
            case EventKind.DEPENDENCY_RESTORED if (
                detail["kind"] == "BLOCKS" and detail["added"] in shown_seqs
            ):
                blockers[detail["from"]] = None
            case EventKind.DEPENDENCY_REMOVED if detail["kind"] == "BLOCKS":
                blockers.pop(detail["from"], None)
            case EventKind.NOTE_WRITTEN if detail["supersedes"]:
                superseded[detail["supersedes"]] = None
            case EventKind.NOTE_SUPERSEDED:
                superseded[detail["noteId"]] = None
            case EventKind.NOTE_REINSTATED:
                superseded.pop(detail["noteId"], None)
    if expires_at and datetime.fromisoformat(expires_at) <= at:
        holder_id = None
    fields = fields_from(writes)
    return Snapshot(
        item_id=history[0].item_id or "",
        seq=seq,
        at=at,
        title=fields["title"],
        description=fields["description"],
        role=role,
        priority=fields["priority"],
        holder_id=holder_id,
        blocker_ids=tuple(blockers),
        superseded=tuple(superseded),
    )


def _was_withdrawn(write: Event, seq: int) -> bool:
    """Whether the write was withdrawn, and not yet endorsed, at the time of that event."""
    by = write.attribution
    return (by.withdrawn_seq or seq) < seq <= (by.endorsed_seq or seq)
