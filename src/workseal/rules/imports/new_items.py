"""Checks what an import adds. It is another tool's history, so it needn't pass our gates."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from textwrap import shorten
from typing import Any

import orjson

from workseal.refusals import Obstacle, invalid, listed
from workseal.rules import values
from workseal.rules.config.model import Config
from workseal.rules.imports.backlog import (
    Backlog,
    ImportedDependency,
    ImportedEvent,
    ImportedItem,
    ImportedNote,
    Skipped,
)
from workseal.rules.work import items, notes, plans
from workseal.rules.work.dependencies import DependencyKind, Link, check_link
from workseal.rules.work.items import EDITABLE
from workseal.rules.work.notes import Note
from workseal.rules.work.roles import ACTIVE, Outcome, Role


@dataclass(slots=True)
class Report:
    items: int = 0
    dependencies: int = 0
    notes: int = 0
    unchecked_notes: int = 0
    events: int = 0
    plans: int = 0
    memories: int = 0
    configured: bool = False
    unchanged: int = 0
    updated: int = 0
    outdated: int = 0
    skipped: list[Skipped] = field(default_factory=list)


def fields_of(item: ImportedItem) -> dict[str, Any]:
    return {name: value for name in EDITABLE if (value := getattr(item, name)) not in (None, ())}


def fitted(
    item: ImportedItem, here: Config, unused: Config | None
) -> tuple[ImportedItem, list[Skipped]]:
    """The item as this workspace can take it. `unused` is its file's own configuration.

    It is paused if it would lose gates. A trait that isn't defined here goes to its metadata.
    """
    skipped = []
    if unused and (missing := missing_gates(item, unused, here)):
        reason = f"the workspace's configuration lacks {listed(missing)}, which gates it"
        item, entry = paused(item, reason)
        skipped.append(entry)
    if unknown := [trait for trait in item.traits if trait not in here.traits]:
        traits = tuple(trait for trait in item.traits if trait not in unknown)
        item = replace(_with_metadata(item, "unknown_traits", unknown), traits=traits)
        reason = f"no configuration defines the trait {listed(unknown)}: kept in its metadata"
        skipped.append(Skipped(item.where, f"{item.id}: {reason}"))
    return item, skipped


def paused(item: ImportedItem, reason: str) -> tuple[ImportedItem, Skipped]:
    """Pause an item that waits for something which no dependency or gate here can express.

    The reason goes in its label and its metadata, and is returned for the report.
    """
    held = replace(
        _with_metadata(item, "paused_because", reason),
        role=Role.BLOCKED,
        paused_from=item.role if item.role in ACTIVE else item.paused_from,
        status_label=shorten(reason, values.NAME_LENGTH),
    )
    return held, Skipped(item.where, f"{item.id} comes in paused: {reason}")


def missing_gates(item: ImportedItem, own: Config, here: Config) -> list[str]:
    """The schema and traits that gate it in its `own` configuration, and that `here` lacks."""
    missing = [trait for trait in item.traits if trait in own.traits and trait not in here.traits]
    name = own.schema_name(item.type, item.tags)
    if name is not None and name not in here.schemas:
        schema = own.schemas[name]
        if schema.default_traits or any(rule.required for rule in schema.notes):
            missing.append(name)
    return missing if item.role in ACTIVE else []


def _with_metadata(item: ImportedItem, key: str, value: Any) -> ImportedItem:
    kept = item.metadata if isinstance(item.metadata, dict) else {"metadata": item.metadata}
    return replace(item, metadata=({} if item.metadata is None else kept) | {key: value})


def past_of(item: ImportedItem, now: datetime) -> dict[str, Any]:
    """The state that it had reached in the other tool."""
    created_at = item.created_at or now
    updated_at = item.updated_at or created_at
    past: dict[str, Any] = {"role": item.role, "created_at": created_at, "updated_at": updated_at}
    past |= {"status_label": item.status_label} if item.status_label else {}
    if item.role is Role.TERMINAL:
        finished_at = item.finished_at or updated_at
        return past | {"outcome": item.outcome or Outcome.DONE, "finished_at": finished_at}
    paused_from = item.paused_from if item.paused_from in ACTIVE else Role.QUEUE
    return past | {"paused_from": paused_from} if item.role is Role.BLOCKED else past


def link_of(edge: ImportedDependency) -> Link:
    return Link(edge.from_id, edge.to_id, edge.kind, edge.unblock_at)


def check_backlog(backlog: Backlog) -> list[Obstacle | None]:
    faults = [values.short_text("origin", backlog.origin, 500)]
    for item in backlog.items:
        at = f"{item.where}: "
        faults += [items.check_id(f"{at}id", item.id), *items.check_fields(at, fields_of(item))]
        faults.append(values.short_text(f"{at}statusLabel", item.status_label))
        for note in item.notes:
            faults += notes.check_note(f"{at}a note's ", note.key, note.body)
            faults += check_author(f"{at}a note's ", note)
    for event in backlog.events:
        at = f"{event.where}: "
        faults += [
            items.check_id(f"{at}kind", event.kind),
            items.check_id(f"{at}itemId", event.item_id),
        ]
        faults += [values.metadata(f"{at}detail", event.detail), *check_author(at, event)]
        faults.append(
            None if isinstance(event.detail, dict) else invalid(f"{at}detail", "must be an object")
        )
    faults += [items.check_id("deletedIds", item_id) for item_id in backlog.deleted_ids]
    for memory in backlog.memories:
        faults += notes.check_note(f"{memory.where}: ", memory.key, memory.body)
    for plan in backlog.plans:
        faults += plans.check_stash(f"{plan.where}: ", plan.slug, plan.markdown)
    edges = (edge for edge in backlog.dependencies if edge.from_id != edge.to_id)
    faults += [check_link(f"{edge.where}: ", link_of(edge)) for edge in edges]
    return [*faults, repeated_ids(backlog.items)]


def repeated_ids(given: Iterable[ImportedItem]) -> Obstacle | None:
    repeats = [name for name, count in Counter(item.id for item in given).items() if count > 1]
    return invalid("items", f"repeats the ids {listed(repeats)}") if repeats else None


def check_author(at: str, written: ImportedNote | ImportedEvent) -> list[Obstacle | None]:
    name = values.short_text(f"{at}author", written.claimed_name, 500)
    return [name, values.short_text(f"{at}remark", written.remark, 2_000)]


def originals(backlog: Backlog) -> dict[str, list[str]]:
    """For each cancelled duplicate, the items that it duplicates, through any other duplicates."""
    cancelled = {item.id for item in backlog.items if item.outcome is Outcome.CANCELLED}
    copied = defaultdict(list)
    for edge in backlog.dependencies:
        if edge.kind is DependencyKind.DUPLICATES and edge.from_id in cancelled:
            copied[edge.from_id].append(edge.to_id)
    found = {}
    for duplicate in copied:
        reached, seen = [duplicate], {duplicate}
        for item_id in reached:
            further = [other for other in copied.get(item_id, ()) if other not in seen]
            reached += further
            seen.update(further)
        found[duplicate] = [item_id for item_id in reached if item_id not in copied]
    return found


def passed_on(backlog: Backlog) -> list[ImportedDependency]:
    """What a cancelled duplicate blocks waits for its original, whose work it still needs."""
    original_ids = originals(backlog)
    return [
        replace(edge, from_id=original)
        for edge in backlog.dependencies
        if edge.kind is DependencyKind.BLOCKS
        for original in original_ids.get(edge.from_id, ())
        if original != edge.to_id
    ]


def note_key(note: ImportedNote) -> str:
    """Recognises a note when its file is imported again: by its key, or by its content."""
    named = [note.key] if note.key else [note.claimed_name, note.created_at, note.body]
    return hashlib.sha256(orjson.dumps(named)).hexdigest()[:32]


def redacted_key(author: str | None, created_at: datetime | None) -> str:
    """What a comment is known by once it is redacted. Its `note_key` could confirm a guess."""
    named = ["redacted", author, created_at and created_at.timestamp()]
    return hashlib.sha256(orjson.dumps(named)).hexdigest()[:32]


def key_once_redacted(note: Note) -> str | None:
    if note.import_key is None or note.key is not None:
        return note.import_key
    author = note.attribution.claimed_name
    had_no_time = note.import_key == note_key(ImportedNote(note.body, claimed_name=author))
    return redacted_key(author, None if had_no_time else note.created_at)
