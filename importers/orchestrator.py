"""Task Orchestrator's SQLite database: which tables count, and its edges, plans and configuration.

`orchestrator_items` and `orchestrator_history` read the rest.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from workseal.importers import databases, orchestrator_history, orchestrator_items
from workseal.importers.checks import check_item, check_note, check_plan
from workseal.importers.databases import Database
from workseal.importers.errors import BadRecord, UnreadableFile
from workseal.importers.files import File
from workseal.importers.orchestrator_rows import ROLES, id_in
from workseal.importers.reading import Omissions
from workseal.importers.records import Record
from workseal.rules.backlog import (
    Backlog,
    ImportedDependency,
    ImportedEvent,
    ImportedItem,
    ImportedNote,
    ImportedPlan,
)
from workseal.rules.config_reader import read_config
from workseal.rules.dependencies import DependencyKind
from workseal.rules.refusals import Refusal, listed
from workseal.rules.roles import Role

T = TypeVar("T")

_ALWAYS_THERE = ("work_items", "notes", "dependencies")  # Later versions added the others.
_EDGES = {
    "blocks": DependencyKind.BLOCKS,
    "is_blocked_by": DependencyKind.BLOCKS,
    "relates_to": DependencyKind.RELATES_TO,
}
_THRESHOLDS = {word: role for word, role in ROLES.items() if role is not Role.BLOCKED}
_NOT_KEPT = (
    "not kept: an item's version, a note's role and first time, the times of edges and plans,"
    " and the ids of all but items"
)


class _Tables:
    """It remembers which tables were never asked for."""

    def __init__(self, database: Database, omissions: Omissions) -> None:
        self._database = database
        self._asked = {"flyway_schema_history"}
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

    def unasked(self) -> Iterator[str]:
        for table in self._database.tables:
            if not (table in self._asked or "_fts_" in table or table.startswith("sqlite_")):
                yield table


def read(file: File, omissions: Omissions) -> Backlog:
    with databases.opened(file) as database:
        if missing := [table for table in _ALWAYS_THERE if table not in database.tables]:
            problem = f"it lacks the table {listed(missing)}"
            raise UnreadableFile(f"it is a SQLite database, but not Task Orchestrator's: {problem}")
        tables = _Tables(database, omissions)
        backlog = Backlog(
            "task-orchestrator",
            items=tuple(_items(tables)),
            dependencies=tuple(tables.read("dependencies", _dependency)),
            events=tuple(_events(tables)),
            plans=tuple(_plans(tables)),
            config=_config(tables),
        )
        for where, reason in tables.read("resource_leases", orchestrator_history.open_lease):
            omissions.skip(where, reason)
        for table in tables.unasked():
            omissions.skip(table, "a table that Task Orchestrator 3.13 doesn't have")
    if backlog.items:
        omissions.warn(backlog.items[0].where, _NOT_KEPT)
    return backlog


def _items(tables: _Tables) -> list[ImportedItem]:
    def item(row: Record) -> ImportedItem:
        return check_item(orchestrator_items.read(row, tables.omissions))

    def note(row: Record) -> tuple[str, str, ImportedNote]:
        written = check_note(row.where, orchestrator_items.note(row))
        return row.where, id_in(row, "work_item_id"), written

    items = tables.read("work_items", item)
    notes: dict[str, list[ImportedNote]] = {item.id: [] for item in items}
    for where, item_id, written in tables.read("notes", note):
        if item_id in notes:
            notes[item_id].append(written)
        else:
            tables.omissions.skip(where, f"a note on {item_id}, which is missing")
    return [replace(item, notes=tuple(notes[item.id])) for item in items]


def _dependency(row: Record) -> ImportedDependency:
    first, second = id_in(row, "from_item_id"), id_in(row, "to_item_id")
    if row.word("type") == "is_blocked_by":
        first, second = second, first
    kind = row.choice("type", _EDGES) or DependencyKind.BLOCKS
    threshold = row.choice("unblock_at", _THRESHOLDS) if kind is DependencyKind.BLOCKS else None
    return ImportedDependency(row.where, first, second, kind, threshold)


def _events(tables: _Tables) -> list[ImportedEvent]:
    events = tables.read("role_transitions", orchestrator_history.transition)
    events += tables.read("resource_lease_history", orchestrator_history.lease)
    return sorted(events, key=lambda event: event.detail["at"])


def _plans(tables: _Tables) -> list[ImportedPlan]:
    slugs: set[str] = set()

    def plan(row: Record) -> ImportedPlan:
        slug = row.text("slug") or ""
        if slug in slugs:  # Each project had slugs of its own, and here they share one workspace.
            slug = f"{id_in(row, 'root_item_id')}/{slug}"
            tables.omissions.warn(row.where, "a plan whose slug is taken comes in as ROOT_ID/SLUG")
        slugs.add(slug)
        adopter = id_in(row, "adopted_by_item_id") if row.value("adopted_by_item_id") else None
        if adopter is None and row.word("status") == "adopted":
            tables.omissions.warn(row.where, "a plan whose adopter is gone can be rewritten again")
        return check_plan(ImportedPlan(row.where, slug, row.text("body") or "", adopter))

    return tables.read("plan_documents", plan)


def _config(tables: _Tables) -> str | None:
    configs = tables.read("project_config", _project_config)
    for where, _ in configs[1:]:
        tables.omissions.skip(where, "a second project's configuration: a workspace has only one")
    return configs[0][1] if configs else None


def _project_config(row: Record) -> tuple[str, str]:
    yaml = row.text("config_yaml") or ""
    try:
        read_config(yaml)
    except Refusal as refusal:
        raise BadRecord(row.where, refusal.obstacles[0].message.removesuffix(".")) from None
    return row.where, yaml
