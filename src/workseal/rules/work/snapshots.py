"""An item as the log recorded it at some point: what an agent could see when it acted."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from workseal.rules.events import IMPORTED, Event, EventKind, last_of, merged_detail, time_in
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work import deletion
from workseal.rules.work.item_history import FIELD_WRITES, author_of, fields_from, parent_in
from workseal.rules.work.roles import Outcome, Role
from workseal.rules.work.walks import Edge, EdgeKind

_CHANGES = (
    *(EventKind.ITEM_UPDATED, EventKind.ITEM_ADVANCED),
    *(EventKind.ITEM_RESTORED, EventKind.ITEM_UNDELETED),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Snapshot:
    """A field that `Item` or `ItemText` has too is named as it is there."""

    id: str
    number: int
    seq: int
    at: datetime
    is_shown: bool
    is_before_import: bool  # Then it is what the item's file said, as far as that tells.
    attribution: Attribution
    origin: str | None
    parent_id: str | None

    title: str
    summary: str | None
    description: str | None
    metadata: Any
    links: Sequence[str]
    paths: Sequence[str]
    type: str | None
    priority: int
    complexity: int | None
    tags: Sequence[str]
    traits: Sequence[str]
    not_before: datetime | None

    role: Role
    outcome: Outcome | None
    status_label: str | None
    created_at: datetime
    updated_at: datetime
    finished_at: datetime | None

    holder_id: str | None
    dependencies: tuple[Edge, ...]  # Those that end at it.
    superseded: tuple[str, ...]  # The notes that others had replaced by then.


def snapshot(
    history: Sequence[Event],
    shown: Sequence[Event],
    seq: int | None,
    at: datetime | None,
    now: datetime,
) -> Snapshot | None:
    """The item after the event `seq`, at the time `at`, or else now. None if it didn't exist.

    `history` is its events until then, and for an imported item those that it came with. Its text
    and its dependencies come from those that are `shown`.
    """
    created = last_of(history, EventKind.ITEM_CREATED)
    if created is None or deletion.deletion_in(history):
        return None
    created_at = time_in(created.detail, "createdAt") or created.attribution.at
    is_before_import = at is not None and at < created.attribution.at
    if at and is_before_import and at < created_at:
        return None
    writes = _writes_that_stood(history, shown)
    fields = fields_from(writes)
    fields |= {name: fields[name] or () for name in ("tags", "traits", "links", "paths")}
    at, shown_seqs = at or now, {event.seq for event in shown}
    return Snapshot(
        id=created.item_id or "",
        number=created.seq,
        seq=seq or history[-1].seq,
        at=at,
        is_shown=created.seq in shown_seqs,
        is_before_import=is_before_import,
        attribution=author_of(writes if created in writes else [created]),
        origin=created.detail.get("origin"),
        parent_id=parent_in(history),
        **fields,
        created_at=created_at,
        **_before_import(history, created, at) if is_before_import else _progress(history, created),
        holder_id=_holder(history, at),
        dependencies=_dependencies(history, shown_seqs),
        superseded=_superseded(history),
    )


def _writes_that_stood(history: Sequence[Event], shown: Sequence[Event]) -> list[Event]:
    """The shown writes, except those that were withdrawn and not endorsed at an `item.restored`."""
    writes = [event for event in shown if event.kind in FIELD_WRITES]
    for seq in (event.seq for event in history if event.kind == EventKind.ITEM_RESTORED):
        writes = [write for write in writes if not _was_withdrawn(write.attribution, seq)]
    return writes


def _was_withdrawn(by: Attribution, seq: int) -> bool:
    return (by.withdrawn_seq or seq) < seq <= (by.endorsed_seq or seq)


def _progress(history: Sequence[Event], created: Event) -> dict[str, Any]:
    first, move = created.detail, last_of(history, EventKind.ITEM_ADVANCED)
    change = last_of(history, *_CHANGES)
    last = move.detail if move else first | {"to": first.get("role", Role.QUEUE)}
    finished_at = move.attribution.at if move else time_in(first, "finishedAt")
    updated_at = change.attribution.at if change else time_in(first, "updatedAt")
    return {
        "role": Role(last["to"]),
        "outcome": last.get("outcome") and Outcome(last["outcome"]),
        "status_label": last.get("statusLabel"),
        "updated_at": updated_at or created.attribution.at,
        "finished_at": finished_at if last["to"] == Role.TERMINAL else None,
    }


def _before_import(history: Sequence[Event], created: Event, at: datetime) -> dict[str, Any]:
    """An imported item's progress at a time before its import.

    From when it finished or was last changed, it was as its file says. Before that, it was where
    the file's own history last put it, or else in QUEUE.
    """
    progress = _progress([], created)
    if (progress["finished_at"] or progress["updated_at"]) <= at:
        return progress | {"updated_at": min(progress["updated_at"], at)}
    moves = [(time_in(created.detail, "createdAt") or at, Role.QUEUE)]
    for detail in (event.detail for event in history if event.kind == f"{IMPORTED}transition"):
        role, moved_at = str(detail.get("to_role")).upper(), _time_or_none(detail.get("at"))
        if role in Role.__members__ and moved_at and moved_at <= at:
            moves.append((moved_at, Role(role)))
    moved_at, role = sorted(moves, key=lambda move: move[0])[-1]
    return {
        "role": role,
        "outcome": Outcome.DONE if role == Role.TERMINAL else None,
        "status_label": None,
        "updated_at": moved_at,
        "finished_at": moved_at if role == Role.TERMINAL else None,
    }


def _time_or_none(value: object) -> datetime | None:
    """An imported event's detail is whatever its importer sent."""
    try:
        time = datetime.fromisoformat(str(value))
    except ValueError:
        return None
    return time if time.tzinfo else None


def _holder(history: Sequence[Event], at: datetime) -> str | None:
    kinds = (EventKind.CLAIM_TAKEN, EventKind.CLAIM_RENEWED)
    last = last_of(history, *kinds, EventKind.CLAIM_ENDED)
    if last is None or last.kind == EventKind.CLAIM_ENDED:
        return None
    claim = merged_detail(history, *kinds)
    expires_at = time_in(claim, "expiresAt")
    return None if expires_at and expires_at <= at else str(claim["holder"])


def _dependencies(history: Sequence[Event], shown_seqs: Container[int]) -> tuple[Edge, ...]:
    edges: dict[tuple[str, str, EdgeKind], Edge] = {}
    unblock_at: dict[int, Role] = {}  # By the event that added the edge.
    for event in history:
        if event.kind.startswith("dependency."):
            detail = event.detail
            key = (detail["from"], detail["to"], EdgeKind(detail["kind"]))
            added = detail.get("added", event.seq)  # A restoration names its addition.
            if role := detail.get("unblockAt"):
                unblock_at[added] = Role(role)
            if event.kind == EventKind.DEPENDENCY_REMOVED:
                edges.pop(key, None)
            elif added in shown_seqs:
                edges[key] = Edge(*key, unblock_at.get(added))
    return tuple(edges.values())


def _superseded(history: Sequence[Event]) -> tuple[str, ...]:
    ids: dict[str, None] = {}
    for event in history:
        match event.kind:
            case EventKind.NOTE_WRITTEN if replaced := event.detail["supersedes"]:
                ids[replaced] = None
            case EventKind.NOTE_SUPERSEDED:
                ids[event.detail["noteId"]] = None
            case EventKind.NOTE_REINSTATED:
                ids.pop(event.detail["noteId"], None)
    return tuple(ids)
