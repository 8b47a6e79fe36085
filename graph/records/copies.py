"""A copy of a workspace's records on disk, in which a record can be replaced."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson

from workseal.records.rows import Row


class Copy:
    def __init__(self) -> None:
        # With no name, it is a temporary file, which goes even if the process dies.
        self._file = sqlite3.connect("", check_same_thread=False)
        self._file.execute("PRAGMA journal_mode = OFF")
        self._file.execute("CREATE TABLE records (kind, key, place, json)")
        self._file.execute("CREATE INDEX by_key ON records (kind, key)")
        self._file.execute("CREATE INDEX by_place ON records (kind, place)")

    def close(self) -> None:
        self._file.close()

    def forget(self, kind: str, keys: Iterable[Any]) -> None:
        self._file.executemany(
            "DELETE FROM records WHERE kind = ? AND key = ?", ((kind, key) for key in keys)
        )

    def add(self, kind: str, key: Any, records: Sequence[Row]) -> None:
        # With `default`, a value that was tampered with is still written, for `verify` to name.
        rows = ((kind, key, _place(kind, key, r), orjson.dumps(r, default=str)) for r in records)
        self._file.executemany("INSERT INTO records VALUES (?, ?, ?, ?)", rows)

    def records(self, kind: str) -> Iterator[bytes]:
        """As JSON, in the order of an export."""
        query = "SELECT json FROM records WHERE kind = ? ORDER BY place, rowid"
        return (json for (json,) in self._file.execute(query, (kind,)))


def _place(kind: str, key: Any, record: Row) -> Any:
    """A note comes after the one that it superseded."""
    return f"{record['item_id']} {record['attribution']['seq']!s:0>16}" if kind == "note" else key
