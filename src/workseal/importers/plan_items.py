"""The fields and notes of one item in a plan file."""

import re
from datetime import datetime
from typing import Any

from workseal.refusals import Obstacle, found
from workseal.rules.values import NAME_LENGTH
from workseal.rules.work import items, notes, overlaps
from workseal.text.times import parse_time
from workseal.text.yaml_fields import Field
from workseal.text.yaml_tree import cited, plain

KEYS = (
    "summary",
    "description",
    "type",
    "priority",
    "complexity",
    "tags",
    "traits",
    "metadata",
    "links",
    "paths",
    "notBefore",
    "notes",
)

_NUMBER = re.compile(r"[pP]?([0-9]{1,9})(\.0+)?")  # As it is printed, P1, or as JSON may have it.


def read(entry: Field, lines: dict[str, int]) -> dict[str, Any]:
    """Return an item's fields. Names that only the server can check are added to `lines`."""
    metadata = entry["metadata"].node
    fields = {
        "title": entry["title"].name(items.TITLE_LENGTH),
        "summary": entry["summary"].text(),
        "description": entry["description"].text(),
        "type": entry["type"].text(),
        "priority": _number(entry["priority"]),
        "complexity": _number(entry["complexity"]),
        "tags": [tag.name(NAME_LENGTH) for tag in entry["tags"].items()],
        "traits": [_name_with_line(trait, lines) for trait in entry["traits"].items()],
        "links": [link.name(items.LINK_LENGTH) for link in entry["links"].items()],
        "paths": _paths(entry["paths"]),
        "metadata": None if metadata is None else plain(metadata),
        "not_before": _time(entry["notBefore"]),
        "notes": [_note(note, lines) for note in entry["notes"].items()],
    }
    given = {name: value for name, value in fields.items() if value is not None}
    for name, value in given.items():
        report(entry[name], *items.check_fields("", {name: value}))
    return given


def check_id(place: Field, item_id: str | None) -> None:
    report(place, items.check_id("id", item_id))


def report(place: Field, *checks: Obstacle | None) -> None:
    """Report the faults that the server's checks found, at this field's line."""
    for fault in found(checks):
        place.faults.add(place.line, fault.message.removesuffix("."), fault.remedy, fault.code)


def _paths(place: Field) -> list[str] | None:
    names = (path.name(overlaps.PATH_LENGTH) for path in place.items())
    return [name for name in names if name is not None] or None


def _note(entry: Field, lines: dict[str, int]) -> dict[str, str | None]:
    entry.has_keys(required=("key",), optional=("body", "plan", "heading"))
    note = {"key": entry["key"].name(NAME_LENGTH)}
    match [part for part in ("body", "plan", "heading") if not entry[part].is_empty]:
        case ["body"]:
            note["body"] = body = entry["body"].text()
            report(entry["body"], *notes.check_note("", None, body or ""))
        case ["plan", "heading"]:
            note |= {part: _name_with_line(entry[part], lines) for part in ("plan", "heading")}
        case _:
            entry.fault("needs a body, or else a plan and a heading", "Give it one or the other.")
    return note


def _name_with_line(place: Field, lines: dict[str, int]) -> str | None:
    if (name := place.name(NAME_LENGTH)) is not None:
        lines.setdefault(name, place.line)
    return name


def _number(place: Field) -> int | None:
    if (text := place.text()) is None:
        return None
    if match := _NUMBER.fullmatch(text.strip()):
        return int(match[1])
    place.fault(f"can't be {cited(text)}", "Write a whole number, in digits.")
    return None


def _time(place: Field) -> datetime | None:
    if (text := place.text()) is None:
        return None
    try:
        return parse_time(text, is_past=False)
    except ValueError:
        place.fault(f"can't be {cited(text)}", "Write a time such as 2026-01-31T09:30Z, or 3d.")
        return None
