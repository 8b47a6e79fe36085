"""Checks where inbox notes and messages are filed, and which are marked as read, against the log.

An export in format 1 doesn't say, and a restore files them anew.
"""

import sqlite3
from typing import Any

from workseal.records import encoding
from workseal.rules.events import Event

# Each row is a fact that the export states (-) or that the log implies (+). They must cancel.
_UNBALANCED = "SELECT seq, fact FROM entry GROUP BY seq, fact, value HAVING sum(n) <> 0"


class Mail:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript("""
            CREATE TABLE entry (seq INTEGER, fact TEXT, value TEXT, n INTEGER);
            CREATE TABLE sent (item TEXT, seq INTEGER, PRIMARY KEY (item, seq)) WITHOUT ROWID;
        """)

    def close(self) -> None:
        self._db.close()

    def add_event(self, event: Event, stated: dict[str, Any] | None) -> None:
        if stated:
            self._enter(event.seq, "label", -1, *stated["labels"])
            self._enter(event.seq, "channel", -1, [stated["channel_id"], stated["speaker"]])
            self._enter(event.seq, "TO edge", -1, *stated["to"])
            self._enter(event.seq, "ACKNOWLEDGES edge", -1, *stated["acknowledged_by"])
        filed = encoding.mail(event) or {}
        if "to_id" in filed:
            self._enter(event.seq, "label", 1, "InboxNote")
            self._enter(event.seq, "channel", 1, [None, None])
            self._db.execute("INSERT INTO sent VALUES (?, ?)", (filed["to_id"], event.seq))
        elif "channel_id" in filed:
            self._enter(event.seq, "label", 1, "Message")
            self._enter(event.seq, "channel", 1, [filed["channel_id"], filed["speaker"]])
            self._enter(event.seq, "TO edge", 1, filed["channel_id"])
        for seq in filed.get("seqs", ()):
            self._enter(seq, "ACKNOWLEDGES edge", 1, [event.seq, filed["party"]])

    def add_item(self, item_id: str) -> None:
        """An inbox note has its edge only while its item exists."""
        for (seq,) in self._db.execute(
            "SELECT seq FROM sent WHERE item = ?", (item_id,)
        ).fetchall():
            self._enter(seq, "TO edge", 1, item_id)

    def first_wrong(self) -> tuple[int, str] | None:
        """An event's number, and what about it is wrong."""
        wrong: tuple[int, str] | None = self._db.execute(_UNBALANCED).fetchone()
        return wrong

    def _enter(self, seq: int, fact: str, n: int, *values: object) -> None:
        rows = [(seq, fact, repr(value), n) for value in values]
        self._db.executemany("INSERT INTO entry VALUES (?, ?, ?, ?)", rows)
