"""Records that share an id: versions of one item, or different items that must all be kept."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime

from workseal.importers.reading import Diagnostics, Renamed
from workseal.importers.records import Record

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class LatestVersions:
    """Keeps each item's latest record: the one updated last, or else the later in the file."""

    def __init__(
        self, time_field: str, is_same: Callable[[Record, Record], bool], diagnostics: Diagnostics
    ) -> None:
        self._time_field = time_field
        self._is_same = is_same
        self._diagnostics = diagnostics
        self._by_id: dict[str, list[Record]] = {}

    def add(self, item_id: str, record: Record, *, conflict: str | None = None) -> None:
        """Keep a record, or skip the older of two versions of one item.

        Different items with one id are all kept. With `conflict`, only the latest is, and
        `conflict` is the reason reported for the others.
        """
        self._updated_at(record)  # A bad time must refuse this record before it displaces another.
        kept = self._by_id.setdefault(item_id, [])
        for place, earlier in enumerate(kept):
            is_same = self._is_same(earlier, record)
            if reason := "the file has a later version of this item" if is_same else conflict:
                loser, kept[place] = sorted((earlier, record), key=self._updated_at)
                self._diagnostics.skip(loser.where, reason)
                return
        kept.append(record)

    def records(self) -> Iterator[tuple[str, Record]]:
        """Yield each record with its id in the file. Repeats come last, once all ids are known."""
        yield from ((item_id, kept[0]) for item_id, kept in self._by_id.items())
        yield from ((item_id, each) for item_id, kept in self._by_id.items() for each in kept[1:])

    def _updated_at(self, record: Record) -> datetime:
        return record.time(self._time_field) or _LONG_AGO


class UniqueIds:
    """Gives each item an id of its own. The second item called 4.1 becomes 4.1-2."""

    def __init__(self, diagnostics: Diagnostics) -> None:
        self._diagnostics = diagnostics
        self._taken: set[str] = set()

    def assign(self, written: str, record: Record) -> str:
        item_id, number = written, 1
        while item_id in self._taken:
            number += 1
            item_id = f"{written}-{number}"
        self._taken.add(item_id)
        if item_id != written:
            title = record.text("title") or ""
            self._diagnostics.renamed.append(Renamed(record.where, written, item_id, title))
        return item_id


def have_same_title(first: Record, second: Record) -> bool:
    one, other = (str(record.value("title")).casefold().split() for record in (first, second))
    return one == other
