"""The server's own checks, run while the record's place in the file is still at hand."""

from workseal.importers.errors import BadRecord
from workseal.rules import imports, items, stashes, values
from workseal.rules.backlog import ImportedEvent, ImportedItem, ImportedNote, ImportedPlan
from workseal.rules.refusals import Obstacle, found


def is_id(text: str) -> bool:
    return items.check_id("id", text) is None


def check_item(item: ImportedItem) -> ImportedItem:
    _require(
        item.where,
        items.check_id("id", item.id),
        *items.check_fields("", imports.fields_of(item)),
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
        *imports.check_author("a comment's " if note.key is None else "a note's ", note),
    )
    return note


def check_event(event: ImportedEvent) -> ImportedEvent:
    _require(
        event.where, values.metadata("the row", event.detail), *imports.check_author("", event)
    )
    return event


def check_plan(plan: ImportedPlan) -> ImportedPlan:
    _require(plan.where, *stashes.check_stash("", plan.slug, plan.markdown))
    return plan


def _require(where: str, *checks: Obstacle | None) -> None:
    if faults := found(checks):
        raise BadRecord(where, faults[0].message.removesuffix("."))
