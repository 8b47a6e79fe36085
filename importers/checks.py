"""The server's own checks, run while the record's place in the file is still at hand."""

from collections.abc import Iterator

from workseal.importers.errors import BadRecord
from workseal.rules import items, values
from workseal.rules.backlog import ImportedItem
from workseal.rules.refusals import Obstacle, found

_FIELDS = ("title", "description", "type", "priority", "tags", "metadata")


def is_id(text: str) -> bool:
    return items.check_id("id", text) is None


def check_item(item: ImportedItem) -> None:
    if faults := found(_checks(item)):
        raise BadRecord(item.where, faults[0].message.removesuffix("."))


def _checks(item: ImportedItem) -> Iterator[Obstacle | None]:
    yield items.check_id("id", item.id)
    yield from items.check_fields("", {name: getattr(item, name) for name in _FIELDS})
    for note in item.notes:
        yield values.long_text(note.key or "a comment", note.body)
        yield values.short_text("a comment's author", note.claimed_name)
