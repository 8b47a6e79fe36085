"""Reads Task Orchestrator's tables and their common columns, and reports the tables left unread."""

from collections.abc import Callable
from typing import TypeVar

from workseal.importers.checks import is_id
from workseal.importers.databases import Database
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record
from workseal.rules.work.roles import Role

T = TypeVar("T")

# The server's own caches and statistics, which say nothing about the work.
_BOOKKEEPING = (
    "call_log",
    "config_known_fingerprints",
    "data_steps",
    "idempotency_records",
    "usage_daily",
    "usage_fold",
)
_LEFT_OUT = {
    "document_versions": "only the latest version of a document is kept",
    **dict.fromkeys(("runs", "run_items", "run_seats"), "Workseal has no runs or seats"),
}

ROLES = {role.lower(): role for role in Role}

_OLD_VERDICTS = {"unverified": "absent", "failed": "rejected"}


class Tables:
    def __init__(self, database: Database, diagnostics: Diagnostics) -> None:
        self._database = database
        self._read = set(_BOOKKEEPING)
        self.diagnostics = diagnostics

    def read(self, table: str, reader: Callable[[Record], T]) -> list[T]:
        self._read.add(table)
        read = []
        for row in self._database.rows(table):
            # Read here, so that it never ends up in metadata, where anyone could replay it.
            if row.value("actor_proof"):
                self.diagnostics.warn(row.where, "stored proofs are dropped")
            with self.diagnostics.catching_bad_record():
                read.append(reader(row))
        return read

    def report_unread(self) -> None:
        for table in self._database.tables:
            if table in self._read or "_fts_" in table or table.startswith("sqlite_"):
                continue
            if table not in _LEFT_OUT:
                self.diagnostics.skip(table, "a table that Task Orchestrator 4.0 doesn't have")
            elif any(self._database.rows(table)):
                self.diagnostics.skip(table, _LEFT_OUT[table])


def id_in(row: Record, column: str) -> str:
    text = row.text(column)
    if text is None or not is_id(text):
        raise row.invalid(column, "a UUID")
    return text


def remark(row: Record) -> str | None:
    """Return Task Orchestrator's verdict on the row's actor, as information only.

    Its proofs didn't cover the text, so the verdict proves nothing.
    """
    verdict = row.word("verification_status")
    said = {
        "verdict": verdict and _OLD_VERDICTS.get(verdict, verdict),
        "verifier": row.text("verification_verifier"),
        "reason": row.text("verification_reason"),
        "kind": row.text("actor_kind"),
        "parent": row.text("actor_parent"),
    }
    parts = ", ".join(f"{name} {text[:500]}" for name, text in said.items() if text)
    return f"Task Orchestrator recorded: {parts}" if parts else None
