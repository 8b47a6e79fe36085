"""Checks each item's derived fields against the records that they are derived from.

The gates read these fields, so an edit to one would let a move through.
"""

import pickle
import sqlite3

from workseal.rules.fleet.orchestration import Orchestration
from workseal.rules.work.dependencies import Dependency, is_met
from workseal.rules.work.gates import Gate, stops_start
from workseal.rules.work.items import Item
from workseal.rules.work.notes import Decision, Note

# Each row is a fact that an item states (-) or that another record implies (+). They must cancel.
_UNBALANCED = "SELECT item, field FROM entry GROUP BY item, field, other HAVING sum(n) <> 0"


class DerivedFields:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript("""
            CREATE TABLE item (id TEXT PRIMARY KEY, record BLOB);
            CREATE TABLE entry (item TEXT, field TEXT, other TEXT, n INTEGER);
        """)

    def close(self) -> None:
        self._db.close()

    def add(self, record: object) -> None:
        """An item must be added before its dependencies, notes and gates."""
        if isinstance(record, Item):
            self._add_item(record)
        elif isinstance(record, Dependency) and not is_met(record, self._item(record.from_id)):
            self._enter(record.to_id, "waiting_for", 1, record.from_id)
        elif isinstance(record, Gate):
            is_closed = stops_start(record, self._item(record.item_id))
            self._enter(record.item_id, "gates", 1)
            self._enter(record.item_id, "closed_gates", is_closed, record.id)
        elif isinstance(record, Note) and record.decision is Decision.REJECT:
            is_unmarked = (
                self._has(record.item_id) and not self._item(record.item_id).has_rejections
            )
            self._enter(record.item_id, "has_rejections", is_unmarked)
        elif isinstance(record, Orchestration):
            self._enter(record.item_id, "merge_status", 1, _merge_of(record))
            self._enter(record.item_id, "is_orchestrated", 1)

    def first_wrong(self) -> tuple[str, str] | None:
        """An item's id, and the field that is wrong."""
        wrong: tuple[str, str] | None = self._db.execute(_UNBALANCED).fetchone()
        return wrong

    def _add_item(self, item: Item) -> None:
        self._db.execute("INSERT INTO item VALUES (?, ?)", (item.id, pickle.dumps(item)))
        for field in ("waiting_for", "closed_gates"):
            for other in getattr(item, field):
                self._enter(item.id, field, -1, other)
        self._enter(item.id, "gates", -item.gates)
        self._enter(item.id, "is_orchestrated", -bool(item.is_orchestrated))
        if item.is_orchestrated or item.merge_status or item.is_merge_waived:
            self._enter(item.id, "merge_status", -1, _merge_of(item))
        counts = {
            "children": 1,
            "open_children": item.keeps_parent_open,
            "done_children": item.is_done,
        }
        for field, count in counts.items():
            self._enter(item.id, field, -getattr(item, field))
            self._enter(item.parent_id, field, count)

    def _has(self, item_id: str) -> bool:
        """A deleted item's notes are exported without it."""
        return bool(self._db.execute("SELECT 1 FROM item WHERE id = ?", (item_id,)).fetchone())

    def _item(self, item_id: str) -> Item:
        [record] = self._db.execute("SELECT record FROM item WHERE id = ?", (item_id,)).fetchone()
        item: Item = pickle.loads(record)  # Pickled just above, and never taken from the export.
        return item

    def _enter(self, item_id: str | None, field: str, n: int, other: str = "") -> None:
        if item_id and n:
            self._db.execute("INSERT INTO entry VALUES (?, ?, ?, ?)", (item_id, field, other, n))


def _merge_of(record: Item | Orchestration) -> str:
    return f"{record.merge_status} {bool(record.is_merge_waived)}"
