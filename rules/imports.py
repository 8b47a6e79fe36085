"""What an import may add. It is history, so it may hold what the gates would refuse."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import orjson

from workseal.rules import items, notes, values
from workseal.rules.backlog import Backlog, ImportedDependency, ImportedItem, ImportedNote, Skipped
from workseal.rules.dependencies import Link, check_link
from workseal.rules.items import Item
from workseal.rules.refusals import Code, Obstacle, invalid, listed
from workseal.rules.roles import Outcome, Role

_FIELDS = ("title", "description", "type", "priority", "tags", "metadata", "not_before")


@dataclass(slots=True)
class Report:
    items: int = 0
    dependencies: int = 0
    notes: int = 0
    unchecked_notes: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)


def fields_of(item: ImportedItem) -> dict[str, Any]:
    return {name: value for name in _FIELDS if (value := getattr(item, name)) is not None}


def past_of(item: ImportedItem, now: datetime) -> dict[str, Any]:
    """The state that it had reached in the other tool."""
    created_at = item.created_at or now
    updated_at = item.updated_at or created_at
    past = {"role": item.role, "created_at": created_at, "updated_at": updated_at}
    if item.role is Role.TERMINAL:
        finished_at = item.finished_at or updated_at
        return past | {"outcome": item.outcome or Outcome.DONE, "finished_at": finished_at}
    return past | {"paused_from": Role.QUEUE} if item.role is Role.BLOCKED else past


def link_of(edge: ImportedDependency) -> Link:
    return Link(edge.from_id, edge.to_id, edge.kind, edge.unblock_at)


def check_backlog(backlog: Backlog) -> list[Obstacle | None]:
    faults = [values.short_text("origin", backlog.origin, 500)]
    for item in backlog.items:
        at = f"{item.where}: "
        faults += [items.check_id(f"{at}id", item.id), *items.check_fields(at, fields_of(item))]
        for note in item.notes:
            faults += notes.check_note(f"{at}a note's ", note.key, note.body)
            faults.append(values.short_text(f"{at}a note's author", note.claimed_name))
    edges = (edge for edge in backlog.dependencies if edge.from_id != edge.to_id)
    faults += [check_link(f"{edge.where}: ", link_of(edge)) for edge in edges]
    repeats = [name for name, n in Counter(item.id for item in backlog.items).items() if n > 1]
    return [*faults, invalid("items", f"repeats the ids {listed(repeats)}") if repeats else None]


def is_same(stored: Item, imported: ImportedItem, origin: str) -> bool:
    """By creation time or, without one, by origin."""
    if imported.created_at:
        return stored.created_at == imported.created_at
    return stored.origin == origin


def ids_clash(ids: list[str]) -> Obstacle | None:
    if not ids:
        return None
    return Obstacle(
        Code.CONFLICT,
        message=f"Different items in this workspace already have the ids {listed(ids)}.",
        remedy="Import it with --prefix, or into another workspace.",
        ids=tuple(ids),
    )


def note_key(note: ImportedNote) -> str:
    """The same for a note however often its file is imported. A field's note is its key's."""
    named = [note.key] if note.key else [note.claimed_name, note.created_at, note.body]
    return hashlib.sha256(orjson.dumps(named)).hexdigest()[:32]
