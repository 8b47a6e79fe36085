"""Bounds the text that reads load: notes' bodies, events' text, plans and items' descriptions.

A query is given `$no_text` if the request selects none of its text. Otherwise it is given
`$longest`, and puts a longer text's length in the place of that text. So the first read is small,
and shows how many rows would fit. Only if one of those lacks its text is there a second read.
Sizes are in characters, since that is what Cypher can count.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from workseal.records.rows import Row
from workseal.refusals import Refusal, too_large

PAGE = 4 * 2**20  # A page ends early rather than hold more.
READ = 16 * 2**20  # The same for all the pages of one nested list together.
ANSWER = 64 * 2**20  # A request that needs more is refused.
_SHORT = 256  # No text this short is left out.

# The fields of the API that need each kind of text.
OF_ITEMS = frozenset(("summary", "description", "metadata", "links", "briefing"))
OF_NOTES = frozenset(("body", "warnings"))
OF_HITS = OF_NOTES | {"snippet"}
OF_EVENTS = frozenset(("detail",))
OF_PLANS = frozenset(("markdown",))
FIELDS = OF_ITEMS | OF_HITS | OF_EVENTS | OF_PLANS | {"text"}

_KEYS = ("body", "text", "markdown", "facts", "summary", "description", "metadata")


def too_much() -> Refusal:
    remedy = "Lower `first`, or select less text."
    return Refusal(too_large("The answer's text", f"{ANSWER // 2**20} MiB", remedy))


@dataclass(slots=True)
class Budget:
    """The text that one request may still load."""

    left: int = ANSWER
    _reserved: int = 0  # For the reads that are under way.

    @contextmanager
    def reading(self, rows: int, most: int) -> Iterator[int]:
        """Gives the `$longest` for a read of that many rows."""
        share = min(most, max(0, self.left - self._reserved) // 2)
        self._reserved += share
        try:
            yield max(_SHORT, share // max(rows, 1))
        finally:
            self._reserved -= share

    def spend(self, rows: Iterable[Row]) -> None:
        self.left -= sum(map(size_of, rows))
        if self.left < 0:
            raise too_much()


def size_of(row: Row) -> int:
    """The size of its record's text, whether or not that was left out."""
    return sum(value if isinstance(value, int) else len(value) for value in _texts(row))


def weight_of(row: Row) -> int:
    """As `size_of`, plus the size of its item's text, which another query reads."""
    items = (row.get("record"), row.get("item"))
    return size_of(row) + sum(i.get("text_size") or 0 for i in items if isinstance(i, dict))


def lacks_text(rows: Iterable[Row]) -> bool:
    return any(isinstance(value, int) for row in rows for value in _texts(row))


def fitting(rows: Sequence[Row], most: int = PAGE) -> int:
    """How many of the first rows fit. The very first always does, so that paging advances."""
    return min(len(rows), max(1, bisect_right(list(accumulate(map(weight_of, rows))), most)))


def _texts(row: Row) -> Iterator[Any]:
    if isinstance(record := row.get("record"), dict):
        for part in (record, record.get("note") or {}):
            yield from filter(None, map(part.get, _KEYS))
        yield from filter(None, record.get("texts") or ())
