"""The log's events, filed under each record that they are about.

It is kept in a temporary SQLite file, so that checking a log takes the same memory at any length.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any

import orjson

from workseal.records import decoding
from workseal.records.kinds import KINDS
from workseal.records.rows import attribution
from workseal.rules.events import Event, EventKind
from workseal.rules.trust import withdrawal
from workseal.rules.trust.attribution import Attribution, Verdict
from workseal.rules.trust.withdrawal import Withdrawal

Subject = tuple[str, str]  # A kind of record, and its key.


class EventIndex:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.executescript("""
            CREATE TABLE event (seq INTEGER PRIMARY KEY, line INTEGER, data BLOB);
            CREATE TABLE filed (kind TEXT, key TEXT, seq INTEGER, PRIMARY KEY (kind, key, seq))
                WITHOUT ROWID;
            CREATE TABLE seen (kind TEXT, key TEXT, PRIMARY KEY (kind, key)) WITHOUT ROWID;
        """)
        self._withdrawals: dict[str | None, list[Withdrawal]] = defaultdict(list)

    def close(self) -> None:
        self._db.close()

    def add(self, event: Event, line: int, data: bytes) -> None:
        facts = orjson.loads(event.facts)
        self._db.execute("INSERT INTO event VALUES (?, ?, ?)", (event.seq, line, data))
        filed = [(*subject, event.seq) for subject in _subjects(event, facts)]
        self._db.executemany("INSERT OR IGNORE INTO filed VALUES (?, ?, ?)", filed)
        if event.kind == EventKind.ACTOR_REVOKED and facts["compromisedSince"] is not None:
            withdrawal = Withdrawal(set(facts["actors"]), facts["compromisedSince"], event.seq)
            for actor_id in facts["actors"]:
                self._withdrawals[actor_id].append(withdrawal)

    def about(self, kind: str, key: object) -> list[Event]:
        rows = self._db.execute(
            "SELECT data FROM filed JOIN event USING (seq) WHERE kind = ? AND key = ? ORDER BY seq",
            (kind, str(key)),
        )
        return [decoding.event(orjson.loads(data)) for (data,) in rows]

    def see(self, kind: str, key: object) -> bool:
        """Note that the export has this record. Returns False if it has come before."""
        row = (kind, str(key))
        return bool(self._db.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", row).rowcount)

    def has_seen(self, kind: str, key: object) -> bool:
        found = self._db.execute("SELECT 1 FROM seen WHERE kind = ? AND key = ?", (kind, str(key)))
        return found.fetchone() is not None

    def unseen(self, kind: str) -> Iterator[str]:
        """The keys of the records that the log speaks of, and the export doesn't hold."""
        rows = self._db.execute(
            "SELECT key FROM filed WHERE kind = ?1 EXCEPT SELECT key FROM seen WHERE kind = ?1",
            (kind,),
        )
        return (key for (key,) in rows)

    def misjudged(self) -> Iterator[tuple[int, int]]:
        """The line and number of each event whose trust doesn't fit what later events say.

        Those are the withdrawals and the endorsements.
        """
        rows = self._db.execute(
            "SELECT line, data, EXISTS (SELECT 1 FROM filed WHERE kind = 'endorsed' "
            "AND key = CAST(event.seq AS TEXT)) FROM event ORDER BY seq"
        )
        for line, data, is_endorsed in rows:
            by = attribution(orjson.loads(data)["attribution"])
            if by != self._judged(by, self.about("endorsed", by.seq) if is_endorsed else []):
                yield line, by.seq

    def _judged(self, by: Attribution, endorsements: list[Event]) -> Attribution:
        vouchers = {by.actor_id, *(event.attribution.actor_id for event in endorsements)}
        acts: dict[int, Any] = {
            withdrawal.seq: withdrawal.of
            for actor_id in vouchers
            for withdrawal in self._withdrawals.get(actor_id, ())
            if withdrawal.seq > by.seq
        }
        acts |= {
            e.seq: partial(withdrawal.endorsed, endorsement=e.attribution) for e in endorsements
        }
        fresh = by._replace(withdrawn_seq=None, endorsed_by=None, endorsed_seq=None)
        judged = fresh._replace(trusted=by.verdict is Verdict.VERIFIED)
        for _, act in sorted(acts.items()):
            judged = act(judged)
        return judged


def dependency_key(from_id: object, to_id: object, kind: object) -> str:
    return f"{from_id} {kind} {to_id}"


def _subjects(event: Event, facts: dict[str, Any]) -> list[Subject]:
    declared = [(kind.name, kind.key_in(event)) for kind in KINDS if event.kind in kind.events]
    subjects = [*declared, *_core_subjects(event, facts)]
    return [(name, str(key)) for name, key in subjects if key is not None]


def _core_subjects(event: Event, facts: dict[str, Any]) -> list[tuple[str, object]]:
    match event.kind.partition(".")[0]:
        case "workspace":
            return [("workspace", "")]
        case "agent" if event.kind == EventKind.AGENT_REGISTERED:  # It may add triggers.
            return [("workspace", "")]
        case "actor":
            return [("actor", actor_id) for actor_id in facts.get("actors") or [facts["id"]]]
        case "item" | "claim":
            return [("item", event.item_id)]
        case "dependency":
            return [("dependency", dependency_key(facts["from"], facts["to"], facts["kind"]))]
        case "note":
            return [("note", facts["noteId"]), ("note", facts.get("supersedes"))]
        case "records":
            return [("endorsed", seq) for seq in facts["events"]]
    return []
