"""Items as the rows of a CSV file that a spreadsheet opens safely."""

import csv
import io
import json
from collections.abc import Iterable
from datetime import UTC, datetime

from workseal.client.backlog_pages import InnerList
from workseal.client.wire import Json, api_name
from workseal.text.spreadsheets import without_formula

FIELDS = """title type role outcome statusLabel priority complexity tags traits paths links summary
    description metadata notBefore createdAt updatedAt finishedAt
    parent { id } claim { actor { name } } attribution { verdict }"""
LISTS = {"blockers": InnerList("dependencies", "kinds: [BLOCKS]", "fromId")}

_TIMES = ("created_at", "updated_at", "finished_at", "not_before")
_COLUMNS = (
    *("id", "title", "type", "role", "outcome", "status_label", "priority", "complexity"),
    *("parent", "blocked_by", "claimed_by", "tags", "traits", "paths", "links", *_TIMES),
    *("verdict", "summary", "description", "metadata"),
)
# Excel's limit, in UTF-16 units. It spills a longer text into the next row, out of its quotes.
LONGEST_CELL = 32_767
_CUT = " [cut]"


def header() -> bytes:
    """Without a byte-order mark, Excel reads the file in the computer's own code page."""
    return "\ufeff".encode() + _line(_COLUMNS)


def row(item: Json) -> tuple[bytes, int]:
    """Return an item's row, and how many of its cells were too long and were cut."""
    values = {name: item.get(api_name(name)) for name in _COLUMNS} | {
        "parent": item["parent"] and item["parent"]["id"],
        "blocked_by": [edge["fromId"] for edge in item["blockers"]],
        "claimed_by": item["claim"] and item["claim"]["actor"]["name"],
        "verdict": item["attribution"]["verdict"],
    }
    values |= {name: _time(item[api_name(name)]) for name in _TIMES}
    if item["metadata"] is not None:
        values["metadata"] = json.dumps(item["metadata"], ensure_ascii=False)
    whole = [_cell(value) for value in values.values()]
    cells = [_fitted(cell) if isinstance(cell, str) else cell for cell in whole]
    return _line(cells), sum(cell != before for cell, before in zip(cells, whole, strict=True))


def _time(text: str | None) -> str | None:
    """In UTC, and in the form that a spreadsheet takes for a time."""
    return text and f"{datetime.fromisoformat(text).astimezone(UTC):%Y-%m-%d %H:%M:%S}"


def _cell(value: str | int | list[str] | None) -> str | int:
    if isinstance(value, int):
        return value
    return without_formula("\n".join(value) if isinstance(value, list) else value or "")


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le")
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _line(cells: Iterable[str | int]) -> bytes:
    csv.writer(line := io.StringIO(), quoting=csv.QUOTE_NONNUMERIC).writerow(cells)
    return line.getvalue().encode()
