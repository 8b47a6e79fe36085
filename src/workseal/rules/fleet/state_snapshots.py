"""Protected state as one JSON value, to keep elsewhere and restore. It carries no verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

from pydantic import ValidationError

from workseal.refusals import Obstacle, Refusal, invalid, require
from workseal.rules import values
from workseal.rules.documents import document, dumped, parsed
from workseal.rules.fleet import state_checks
from workseal.rules.fleet.task_states import Action, StateNote, TaskState

VERSION = 1

_REMEDY = "Restore a `taskState.snapshot` of this item, unchanged."


@document
@dataclass(frozen=True, slots=True)
class _Snapshot:
    version: int
    workspace: str
    item: str
    association: Any
    revision: int
    notes: tuple[StateNote, ...]
    actions: tuple[Action, ...]


def snapshot(state: TaskState, workspace: str) -> dict[str, Any]:
    header = _Snapshot(VERSION, workspace, state.item_id, state.association, state.revision, (), ())
    return dumped(header) | {
        "notes": [dumped(replace(note, seq=0), sparse=True) for note in state.notes],
        "actions": [dumped(replace(a, status_seq=0), sparse=True) for a in state.actions],
    }


def restored(state: TaskState, workspace: str, given: object) -> TaskState:
    """What a snapshot would make of the state. None clears it."""
    if given is None:
        return replace(state, notes=(), actions=())
    kept = _read(given)
    foreign = {
        "workspace": kept.workspace != workspace,
        "item": kept.item != state.item_id,
        "association": state.association not in (None, kept.association),
    }
    require(
        *(_fault(f"is of another {what}") for what, is_so in foreign.items() if is_so),
        None if 0 <= kept.revision <= state.revision else _fault("is of a revision yet to come"),
        values.metadata("snapshot.association", kept.association),
        *(fault for note in kept.notes for fault in state_checks.check_note(note)),
        *(fault for action in kept.actions for fault in state_checks.check_action(action)),
        _repeats([note.id for note in kept.notes]),
        _repeats([action.execution_id for action in kept.actions]),
        _bad_corrections(kept.notes),
    )
    return replace(state, association=kept.association, notes=kept.notes, actions=kept.actions)


def _read(given: object) -> _Snapshot:
    require(values.plain_json("snapshot", given))
    if isinstance(given, dict) and given.get("version", VERSION) != VERSION:
        raise Refusal(_fault(f"is not of version {VERSION}, the one that this server reads"))
    try:
        return parsed(_Snapshot, given)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "its top"
        raise Refusal(_fault(f"is malformed at {place}: {first['msg']}")) from None


def _repeats(ids: Sequence[str]) -> Obstacle | None:
    return _fault("has an id twice") if len(set(ids)) < len(ids) else None


def _bad_corrections(notes: Sequence[StateNote]) -> Obstacle | None:
    """A link to a note that was pruned is legal."""
    by_id = {note.id: note for note in notes}
    pairs = [(new, by_id[new.supersedes]) for new in notes if new.supersedes in by_id]
    is_forked = len({old.id for _, old in pairs}) < len(pairs)
    if is_forked or any(old.is_active or old.category is not new.category for new, old in pairs):
        return _fault("has a correction that doesn't fit the note that it supersedes")
    try:
        TopologicalSorter({new.id: [old.id] for new, old in pairs}).prepare()
    except CycleError:
        return _fault("has corrections that supersede each other")
    return None


def _fault(problem: str) -> Obstacle:
    return invalid("snapshot", problem, _REMEDY)
