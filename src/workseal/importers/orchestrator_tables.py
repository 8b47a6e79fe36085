"""Task Orchestrator's tables, with an account of those that nothing read."""

from collections.abc import Callable
from typing import TypeVar

from workseal.importers.databases import Database
from workseal.importers.reading import Omissions
from workseal.importers.records import Record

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


class Tables:
    def __init__(self, database: Database, omissions: Omissions) -> None:
        self._database = database
        self._asked = set(_BOOKKEEPING)
        self.omissions = omissions

    def read(self, table: str, reader: Callable[[Record], T]) -> list[T]:
        self._asked.add(table)
        read = []
        for row in self._database.rows(table):
            # Taken out here, so that no reader can keep one: anyone who has it could replay it.
            if row.value("actor_proof"):
                self.omissions.warn(row.where, "stored proofs are dropped")
            with self.omissions.if_bad():
                read.append(reader(row))
        return read

    def report_unasked(self) -> None:
        for table in self._database.tables:
            if table in self._asked or "_fts_" in table or table.startswith("sqlite_"):
                continue
            if table not in _LEFT_OUT:
                self.omissions.skip(table, "a table that Task Orchestrator 4.0 doesn't have")
            elif any(self._database.rows(table)):
                self.omissions.skip(table, _LEFT_OUT[table])
