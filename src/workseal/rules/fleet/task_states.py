"""Protected task state: what an item's host has laid down, and what its agent has proposed or done.

Each of its events holds a `Delta`. The state is the trusted ones, applied in order.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from workseal.rules.documents import document, parsed
from workseal.rules.events import Event, EventKind, NewEvent, PartyOf
from workseal.rules.work.items import Item


class StateCategory(StrEnum):
    OBJECTIVE = "OBJECTIVE"
    CONSTRAINT = "CONSTRAINT"
    DECISION = "DECISION"
    QUESTION = "QUESTION"
    ARTIFACT = "ARTIFACT"


class Authority(StrEnum):
    HOST = "HOST"
    PROPOSAL = "PROPOSAL"
    ASSUMPTION = "ASSUMPTION"


class ActionOutcome(StrEnum):
    SUCCEEDED = "SUCCEEDED"
    FAILED = "FAILED"
    DENIED = "DENIED"
    CANCELLED = "CANCELLED"
    TIMED_OUT = "TIMED_OUT"


class Completion(StrEnum):
    SETTLED = "SETTLED"
    UNKNOWN = "UNKNOWN"
    NOT_STARTED = "NOT_STARTED"


class Cancellation(StrEnum):
    NONE = "NONE"
    REQUESTED = "REQUESTED"
    ACKNOWLEDGED = "ACKNOWLEDGED"


class ActionStatus(StrEnum):
    PENDING = "PENDING"
    BLOCKED = "BLOCKED"
    IN_PROGRESS = "IN_PROGRESS"
    WAITING_EXTERNAL = "WAITING_EXTERNAL"
    COMPLETED = "COMPLETED"
    FAILED = "FAILED"
    SKIPPED = "SKIPPED"
    CANCELLED = "CANCELLED"


@document
@dataclass(frozen=True, slots=True)
class Source:
    label: str
    turn_id: str | None = None
    evidence: str | None = None


@document
@dataclass(frozen=True, slots=True, kw_only=True)
class StateNote:
    id: str
    category: StateCategory
    text: str
    authority: Authority
    source: Source
    uncertainty: str | None = None
    supersedes: str | None = None
    conflicts_with: tuple[str, ...] = ()
    is_active: bool = True
    seq: int = 0  # The event that wrote it, which has its attribution.


@document
@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    """A receipt for one call of a tool, and what the host has since confirmed of it."""

    execution_id: str
    tool_name: str
    outcome: ActionOutcome
    completion: Completion
    call_id: str | None = None
    run_id: str | None = None
    cancellation: Cancellation | None = None
    execution_started: bool | None = None
    started_at: datetime | None = None
    duration_ms: int | None = None
    timeout_ms: int | None = None
    evidence: str | None = None
    status: ActionStatus | None = None
    status_source: Source | None = None
    status_seq: int = 0  # The event that confirmed it.

    @property
    def receipt(self) -> "Action":
        return replace(self, status=None, status_source=None, status_seq=0)


@document
@dataclass(frozen=True, slots=True)
class Confirmation:
    execution_id: str
    status: ActionStatus
    source: Source


@document
@dataclass(frozen=True, slots=True)
class TaskState:
    item_id: str
    revision: int = 0
    association: Any = None
    notes: tuple[StateNote, ...] = ()
    actions: tuple[Action, ...] = ()


@document
@dataclass(frozen=True, slots=True)
class Delta:
    """One write. Its parts apply in this order."""

    snapshot: TaskState | None = None
    notes: tuple[StateNote, ...] = ()
    receipt: Action | None = None
    resolve: tuple[str, ...] = ()
    confirm_actions: tuple[Confirmation, ...] = ()
    prune_notes: tuple[str, ...] = ()
    prune_actions: tuple[str, ...] = ()
    association: Any = None  # None leaves it as it is.


def applied(state: TaskState, delta: Delta, seq: int) -> TaskState:
    """The state after one write. It skips a note or an action that a withdrawal has removed."""
    if delta.snapshot:
        state = replace(_signed(delta.snapshot, seq), revision=state.revision)
    notes = {note.id: note for note in state.notes}
    for new in delta.notes:
        notes = _with_note(notes, replace(new, seq=seq))
    notes |= {i: replace(notes[i], is_active=False) for i in delta.resolve if i in notes}

    actions = {action.execution_id: action for action in state.actions}
    if receipt := delta.receipt:
        old = actions.get(receipt.execution_id, receipt)
        actions[receipt.execution_id] = _confirmed(
            receipt, old.status, old.status_source, old.status_seq
        )
    for confirmation in delta.confirm_actions:
        if action := actions.get(confirmation.execution_id):
            actions[confirmation.execution_id] = _confirmed(
                action, confirmation.status, confirmation.source, seq
            )

    return replace(
        state,
        association=state.association if delta.association is None else delta.association,
        notes=tuple(note for i, note in notes.items() if i not in delta.prune_notes),
        actions=tuple(action for i, action in actions.items() if i not in delta.prune_actions),
    )


def correction(state: TaskState, _item: Item, _events: Sequence[Event]) -> NewEvent:
    """A withdrawal raises the revision, so that a write based on the old state is refused."""
    return NewEvent(EventKind.STATE_RECOMPUTED, {"revision": state.revision + 1})


def folded(events: Sequence[Event], _: PartyOf) -> TaskState | None:
    """A withdrawn event's change is left out. Its revision still counts, so that none repeats."""
    if not events:
        return None
    state = TaskState(events[0].item_id or "")
    for event in events:
        detail = event.detail
        state = replace(state, revision=detail.pop("revision"))
        if event.attribution.trusted:
            state = applied(state, parsed(Delta, detail), event.seq)
    return state


def _with_note(notes: dict[str, StateNote], new: StateNote) -> dict[str, StateNote]:
    """Add a note. Links to a pruned note with the same id are dropped first."""
    kept = {i: _detached(note, new.id) for i, note in notes.items() if i != new.id}
    if new.supersedes in kept:
        kept[new.supersedes] = replace(kept[new.supersedes], is_active=False)
    return kept | {new.id: new}


def _detached(note: StateNote, gone: str) -> StateNote:
    if gone != note.supersedes and gone not in note.conflicts_with:
        return note
    return replace(
        note,
        supersedes=None if note.supersedes == gone else note.supersedes,
        conflicts_with=tuple(other for other in note.conflicts_with if other != gone),
    )


def _confirmed(
    action: Action, status: ActionStatus | None, source: Source | None, seq: int
) -> Action:
    return replace(action, status=status, status_source=source, status_seq=seq)


def _signed(state: TaskState, seq: int) -> TaskState:
    """The snapshot, with all its notes and statuses attributed to the event that restores it."""
    return replace(
        state,
        notes=tuple(replace(note, seq=seq) for note in state.notes),
        actions=tuple(replace(a, status_seq=seq if a.status else 0) for a in state.actions),
    )
