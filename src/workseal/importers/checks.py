"""Runs the server's checks on each record, so that a fault can be reported with its line."""

from workseal.importers.errors import BadRecord
from workseal.refusals import Obstacle, found
from workseal.rules import values
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedEvent, ImportedItem, ImportedNote, ImportedPlan
from workseal.rules.work import items, plans


def is_id(text: str) -> bool:
    return items.check_id("id", text) is None


def check_item(item: ImportedItem) -> ImportedItem:
    _require(
        item.where,
        items.check_id("id", item.id),
        *items.check_fields("", new_items.fields_of(item)),
        values.short_text("its label", item.status_label),
    )
    for note in item.notes:
        check_note(item.where, note)
    return item


def check_note(where: str, note: ImportedNote) -> ImportedNote:
    _require(
        where,
        values.short_text("a note's key", note.key),
        values.long_text(note.key or "a comment", note.body),
        *new_items.check_author("a comment's " if note.key is None else "a note's ", note),
    )
    return note


def check_event(event: ImportedEvent) -> ImportedEvent:
    _require(
        event.where, values.metadata("the row", event.detail), *new_items.check_author("", event)
    )
    return event


def check_plan(plan: ImportedPlan) -> ImportedPlan:
    _require(plan.where, *plans.check_stash("", plan.slug, plan.markdown))
    return plan


def _require(where: str, *checks: Obstacle | None) -> None:
    if faults := found(checks):
        raise BadRecord(where, faults[0].message.removesuffix("."))
