"""Deleting an item so that it can come back: what the log must keep, and how it is read again.

The log already has an item's fields, gates, dependencies, orchestration and protected state, and
its notes stay where they are. So a deletion adds only the item's `Progress`. Nothing else is
copied, and a withdrawal or a redaction has no copy to miss.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from workseal.refusals import Code, Obstacle, listed
from workseal.rules.config.model import Config
from workseal.rules.documents import document, dumped, parsed
from workseal.rules.events import Event, EventKind
from workseal.rules.trust.actors import Actor
from workseal.rules.work.dependencies import Link
from workseal.rules.work.item_history import fields_from, writes_that_count
from workseal.rules.work.items import Item
from workseal.rules.work.roles import ACTIVE, Outcome, Role


@document
@dataclass(frozen=True, slots=True, kw_only=True)
class Progress:
    """The fields of an item that no edit sets, and that don't follow from other records."""

    version: int
    created_at: datetime
    role: Role
    origin: str | None = None
    placed_by: str | None = None
    outcome: Outcome | None = None
    status_label: str | None = None
    finished_at: datetime | None = None
    paused_from: Role | None = None
    paused_by: str | None = None
    workers: tuple[str, ...] = ()
    submitted_seq: int = 0
    round_seq: int = 0
    moved_seq: int | None = None
    has_rejections: bool | None = None
    drops: int = 0
    announced_seq: int | None = None


_PROGRESS = [field.name for field in fields(Progress)]


def progress_of(item: Item) -> dict[str, Any]:
    """As the event of its deletion keeps it."""
    return dumped(Progress(**{name: getattr(item, name) for name in _PROGRESS}), sparse=True)


def progress_in(deletion: Event) -> dict[str, Any]:
    """As fields of an `Item`."""
    progress = parsed(Progress, deletion.detail["progress"])
    return {name: getattr(progress, name) for name in _PROGRESS}


def deletion_in(history: Sequence[Event]) -> Event | None:
    """The event that deleted the item, unless it has been undeleted since."""
    events = [
        event
        for event in history
        if event.kind in (EventKind.ITEM_DELETED, EventKind.ITEM_UNDELETED)
    ]
    return events[-1] if events and events[-1].kind == EventKind.ITEM_DELETED else None


def can_come_back(deletion: Event) -> bool:
    """Format 1 destroyed an item's notes with it, and kept no `Progress`."""
    return "progress" in deletion.detail


def addition_that_counts(events: Sequence[Event]) -> Event | None:
    """Of one dependency's events, the addition that is in force, if any is.

    A removal is ignored if it was withdrawn, or was part of deleting an item.
    """
    addition = None
    for event in events:
        is_trusted = event.attribution.trusted
        if event.kind == EventKind.DEPENDENCY_ADDED:
            addition = event if is_trusted or addition is None else addition
        elif (
            event.kind == EventKind.DEPENDENCY_REMOVED
            and is_trusted
            and "withItem" not in event.detail
        ):
            addition = None
    return addition


def ids_in(deletion: Event) -> list[str]:
    """The item of this event and those that were deleted with it, each after its parent."""
    return [deletion.item_id or "", *deletion.detail.get("below", ())]


def why_paused(history: Sequence[Event], config: Config) -> str | None:
    """Why a deleted item must come back paused, if it must.

    The configuration may have dropped its schema or a trait meanwhile, and with them its gates.
    """
    deletion = deletion_in(history)
    if deletion is None or progress_in(deletion)["role"] not in ACTIVE:
        return None
    schema, traits = (
        deletion.detail.get("schema"),
        fields_from(writes_that_count(history))["traits"],
    )
    lost = [f"the schema {schema}"] if schema and config.schema_called(schema) is None else []
    lost += [f"the trait {name}" for name in traits or () if name not in config.traits]
    return f"the configuration no longer has {listed(lost)}" if lost else None


def without_gates(item_id: str, why: str) -> str:
    return f"the gates of {item_id}, so it is paused: {why}"


def closes_cycle(edge: Link) -> str:
    return f"{edge}: it would now close a cycle"


def lacks_end(edge: Link, end: str) -> str:
    return f"{edge}: {end} is deleted"


def has_children(item: Item, recursive: bool) -> Obstacle | None:
    if recursive or not item.children:
        return None
    return Obstacle(
        Code.INVALID,
        message=f"{item.id} has children, and recursive is not set.",
        remedy="Set `recursive` to delete them too, or move them first.",
        ids=(item.id,),
    )


def may_learn_of(actor: Actor | None, deletion: Event) -> bool:
    """An actor with a scope is told of a deletion only if it held the item."""
    return bool(actor and (not actor.scope_id or deletion.detail.get("heldBy") in actor.acts_as))


def was_deleted(item_id: str, deletion: Event, by: Actor | None) -> Obstacle:
    who = f" by {by.name}" if by else ""
    way_back = " If that was a mistake, a maintainer can undelete it." * can_come_back(deletion)
    return Obstacle(
        Code.NOT_FOUND,
        message=f"There is no item {item_id}: it was deleted{who}, at event {deletion.seq}.",
        remedy=f"Take other work.{way_back}",
        ids=(item_id,),
    )


def not_deleted(item_id: str) -> Obstacle:
    return Obstacle(Code.CONFLICT, f"{item_id} is not deleted.", "Use it as it is.", (item_id,))


def gone_for_good(item_id: str) -> Obstacle:
    return Obstacle(
        Code.NOT_FOUND,
        message=f"{item_id} was deleted by a version of Workseal that kept no way back.",
        remedy="Create it anew. The log has its fields.",
        ids=(item_id,),
    )


def parent_is_deleted(item_id: str, parent_id: str) -> Obstacle:
    return Obstacle(
        Code.CONFLICT,
        message=f"The parent of {item_id}, {parent_id}, is deleted too.",
        remedy=f"Undelete {parent_id} first.",
        ids=(parent_id,),
    )


def parent_is_finished(item_id: str, parent_id: str) -> Obstacle:
    return Obstacle(
        Code.CONFLICT,
        message=f"{item_id} is unfinished, and its parent, {parent_id}, has finished.",
        remedy=f"Reopen {parent_id} first.",
        ids=(parent_id,),
    )
