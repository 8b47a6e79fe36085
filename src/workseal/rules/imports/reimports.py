"""Importing a file again: whether an id still means the same item, and what the file changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

import orjson

from workseal.refusals import Code, Obstacle, listed
from workseal.rules.events import Event, EventKind
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedItem, ImportedNote
from workseal.rules.work.item_history import fields_from, writes_that_count
from workseal.rules.work.items import EDITABLE, Item
from workseal.rules.work.roles import Outcome, Role, Trigger

State = tuple[Role, Outcome | None]
CANCELLED: State = (Role.TERMINAL, Outcome.CANCELLED)


@dataclass(frozen=True, slots=True)
class Imported:
    """An item as earlier imports left it."""

    fields: Mapping[str, Any]
    parent_id: str | None
    state: State
    link_seqs: frozenset[int]  # The events that added its incoming dependencies.
    is_touched: bool  # Whether anything but an import has happened to it.
    note_keys: Sequence[str] = ()  # As `new_items.note_key` gives them.
    bodies: Mapping[str, str] = field(default_factory=dict)  # Of its keyed notes.


def replayed(
    events: Sequence[Event], notes: Sequence[tuple[str, str | None, str]], is_touched: bool
) -> Imported:
    """`events` and `notes` are those that imports wrote. A note is its import key, key and body."""
    writes = writes_that_count(events)
    detail = {name: value for write in writes for name, value in write.detail.items()}
    for move in (event.detail for event in events if event.kind == EventKind.ITEM_ADVANCED):
        detail |= {"role": move["to"], "outcome": move["outcome"]}
    outcome = detail.get("outcome")
    return Imported(
        fields=fields_from(writes),
        parent_id=detail.get("parentId"),
        state=(Role(detail.get("role", Role.QUEUE)), Outcome(outcome) if outcome else None),
        link_seqs=frozenset(e.seq for e in events if e.kind == EventKind.DEPENDENCY_ADDED),
        is_touched=is_touched or not writes[0].attribution.trusted,
        note_keys=[import_key for import_key, _, _ in notes],
        bodies={key: body for _, key, body in notes if key is not None},
    )


class Match(Enum):
    SAME = auto()
    REPLACED = auto()  # The file has given the id to other work, or has changed its title.
    FOREIGN = auto()  # The item here came from somewhere else.


def match(
    stored: Item, imported_title: str | None, item: ImportedItem, origin: str, update: bool
) -> Match:
    """Items are told apart by creation time or, if the file gives none, by origin and title.

    To `update` says that it is the same project, so the file may then have another name.
    """
    if item.created_at:
        return Match.SAME if stored.created_at == item.created_at else Match.FOREIGN
    if not (is_of_format(stored, origin) if update else stored.origin == origin):
        return Match.FOREIGN
    return Match.SAME if item.title in (stored.title, imported_title) else Match.REPLACED


def is_of_format(stored: Item, origin: str) -> bool:
    return stored.origin is not None and stored.origin.split(":")[0] == origin.split(":")[0]


def changed_fields(before: Imported, item: ImportedItem) -> dict[str, Any]:
    """With their new values. A field that the file no longer has goes back to its default."""
    fields = dict(EDITABLE) | new_items.fields_of(item)
    return {name: new for name, new in fields.items() if _json(new) != _json(before.fields[name])}


def changed_notes(before: Imported, item: ImportedItem) -> list[ImportedNote]:
    """The keyed notes that differ, and a blank one for each that the file has dropped.

    A new note that names its author is no change, since any import adds it.
    """
    keyed = {note.key: note for note in item.notes if note.key is not None}
    dropped = (ImportedNote("", key) for key, body in before.bodies.items() if body)
    return [
        *(
            note
            for key, note in keyed.items()
            if before.bodies.get(key, note.body if note.claimed_name else None) != note.body
        ),
        *(blank for blank in dropped if blank.key not in keyed),
    ]


def state_of(item: ImportedItem) -> State:
    return item.role, (item.outcome or Outcome.DONE) if item.role is Role.TERMINAL else None


def moves_between(before: State, after: State) -> list[tuple[Trigger, Role]]:
    """The moves to log for a change of state in the other tool, each with the role it gives."""
    (was, _), (role, outcome) = before, after
    if before == after:
        return []
    if was is Role.TERMINAL:
        return [(Trigger.REOPEN, Role.QUEUE), *moves_between((Role.QUEUE, None), after)]
    if role is Role.TERMINAL:
        return [(Trigger.CANCEL if outcome is Outcome.CANCELLED else Trigger.COMPLETE, role)]
    if was is Role.BLOCKED:
        return [(Trigger.RESUME, role)]
    triggers = {
        Role.QUEUE: Trigger.REOPEN,
        Role.WORK: Trigger.RETURN if was is Role.REVIEW else Trigger.START,
        Role.REVIEW: Trigger.SUBMIT,
        Role.BLOCKED: Trigger.BLOCK,
    }
    return [(triggers[role], role)]


def ids_clash(ids: Sequence[str]) -> Obstacle | None:
    return _conflict(
        ids,
        f"Different items in this workspace already have the ids {listed(ids)}.",
        "Import it with --prefix, or into another workspace.",
    )


def ids_moved(ids: Sequence[str]) -> Obstacle | None:
    return _conflict(
        ids,
        f"The file's titles for the ids {listed(ids, 20)} are not those that were imported.",
        "If it is a later state of the same project, add --update, which takes its changes to the"
        " items that nobody has touched here. If it is another project, add --prefix.",
    )


def touched_ids_moved(ids: Sequence[str]) -> Obstacle | None:
    return _conflict(
        ids,
        f"The file's titles for the ids {listed(ids, 20)} are not those that were imported,"
        " and those items have been worked on or built on here.",
        "If a task was only renamed, give its item the same title here. If tasks were renumbered,"
        " give them their old ids in the file. If it is another project, add --prefix.",
    )


def _conflict(ids: Sequence[str], message: str, remedy: str) -> Obstacle | None:
    return Obstacle(Code.CONFLICT, message, remedy, tuple(ids)) if ids else None


def _json(value: Any) -> bytes:
    """For comparing, since in Python the JSON values true, 1 and 1.0 are all equal."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)
