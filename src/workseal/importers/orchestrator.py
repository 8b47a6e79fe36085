"""Reads Task Orchestrator's SQLite database: which tables count, and how they join up.

The other `orchestrator_` files read its items, history and configuration.
"""

from collections import defaultdict
from dataclasses import replace

from workseal.importers import (
    databases,
    orchestrator_configs,
    orchestrator_history,
    orchestrator_items,
)
from workseal.importers.checks import check_item, check_note, check_plan
from workseal.importers.errors import UnreadableFile
from workseal.importers.files import File
from workseal.importers.orchestrator_tables import ROLES, Tables, id_in
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record
from workseal.refusals import listed
from workseal.rules.imports.backlog import (
    Backlog,
    ImportedDependency,
    ImportedItem,
    ImportedNote,
    ImportedPlan,
)
from workseal.rules.work.dependencies import DependencyKind
from workseal.rules.work.roles import Role

_LAST_MIGRATION = 40  # That of Task Orchestrator 4.0.
_REQUIRED_TABLES = ("work_items", "notes", "dependencies")  # Later versions added the others.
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


def read(file: File, diagnostics: Diagnostics) -> Backlog:
    with databases.opened(file) as database:
        if missing := [table for table in _REQUIRED_TABLES if table not in database.tables]:
            problem = f"it lacks the table {listed(missing)}"
            raise UnreadableFile(f"it is a SQLite database, but not Task Orchestrator's: {problem}")
        tables = Tables(database, diagnostics)
        _refuse_newer(tables)
        backlog = Backlog(
            "task-orchestrator",
            items=tuple(_items(tables)),
            dependencies=tuple(tables.read("dependencies", _dependency)),
            events=tuple(orchestrator_history.read(tables)),
            plans=tuple(_plans(tables)),
            config=orchestrator_configs.read(tables),
        )
        for where, reason in tables.read("resource_leases", orchestrator_history.open_lease):
            diagnostics.skip(where, reason)
        tables.report_unread()
    if backlog.items:
        diagnostics.warn(backlog.items[0].where, _NOT_KEPT)
    return backlog


def _refuse_newer(tables: Tables) -> None:
    """Refuse a later version, which may keep traits or gates in tables that would go unread."""
    versions = tables.read("flyway_schema_history", lambda row: row.text("version") or "")
    majors = (version.partition(".")[0] for version in versions)
    last = max((int(major[:9]) for major in majors if major.isdecimal()), default=0)
    if last > _LAST_MIGRATION:
        raise UnreadableFile(
            f"it is from a Task Orchestrator later than 4.0: its migrations go to V{last}, and this"
            f" Workseal reads up to V{_LAST_MIGRATION}. Upgrade Workseal, or import a backup from"
            " before Task Orchestrator's upgrade"
        )


def _items(tables: Tables) -> list[ImportedItem]:
    traits = defaultdict(list)
    for item_id, _, name in sorted(tables.read("item_traits", _trait)):
        traits[item_id].append(name)
    not_offered = set()

    def item(row: Record) -> ImportedItem:
        if row.number("builds") == 0:
            not_offered.add(id_in(row, "id"))
        return check_item(
            orchestrator_items.read(row, traits[id_in(row, "id")], tables.diagnostics)
        )

    items = tables.read("work_items", item)
    notes = _notes(tables, [item.id for item in items])
    # A pause covers the subtree, and an item with unfinished children isn't offered here anyway.
    not_offered -= {item.parent_id for item in items if item.role is not Role.TERMINAL}
    reason = "its schema says `builds: false`, so Task Orchestrator never offers it"
    return [
        tables.diagnostics.pause(item, reason)
        if item.id in not_offered and item.role is Role.QUEUE
        else item
        for item in (replace(item, notes=tuple(notes[item.id])) for item in items)
    ]


def _trait(row: Record) -> tuple[str, int, str]:
    return id_in(row, "item_id"), row.number("position") or 0, row.text("name") or ""


def _notes(tables: Tables, item_ids: list[str]) -> dict[str, list[ImportedNote]]:
    def note(row: Record) -> tuple[str, str, ImportedNote]:
        written = check_note(row.where, orchestrator_items.note(row))
        return row.where, id_in(row, "work_item_id"), written

    def decision(row: Record) -> tuple[str, str, ImportedNote]:
        written = check_note(row.where, orchestrator_items.decision(row))
        return row.where, id_in(row, "item_id" if row.value("item_id") else "root_id"), written

    notes: dict[str, list[ImportedNote]] = {item_id: [] for item_id in item_ids}
    rows = tables.read("notes", note) + tables.read("decision_requests", decision)
    for where, item_id, written in rows:
        if item_id in notes:
            notes[item_id].append(written)
        else:
            tables.diagnostics.skip(where, f"a note on {item_id}, which is missing")
    return notes


def _dependency(row: Record) -> ImportedDependency:
    first, second = id_in(row, "from_item_id"), id_in(row, "to_item_id")
    if row.word("type") == "is_blocked_by":
        first, second = second, first
    kind = row.choice("type", _EDGES) or DependencyKind.BLOCKS
    threshold = row.choice("unblock_at", _THRESHOLDS) if kind is DependencyKind.BLOCKS else None
    return ImportedDependency(row.where, first, second, kind, threshold)


def _plans(tables: Tables) -> list[ImportedPlan]:
    """Read its plans, and since 4.0 its other documents, as stashed plans."""
    links = tables.read("links", _adoption)
    if others := links.count(None):
        tables.diagnostics.skip("links", f"{others:,} links that are not a plan's adoption")
    adopters = dict(filter(None, links))
    slugs: set[str] = set()

    def plan(row: Record) -> ImportedPlan:
        slug, kind = row.text("slug") or "", row.word("kind") or "plan"
        slug = slug if kind == "plan" else f"{kind}/{slug}"
        if slug in slugs:  # Each project had slugs of its own, and here they share one workspace.
            slug = f"{id_in(row, 'root_item_id')}/{slug}"
            tables.diagnostics.warn(
                row.where, "a plan whose slug is taken comes in as ROOT_ID/SLUG"
            )
        slugs.add(slug)
        adopter = adopters.get(row.text("id") or "")
        if row.value("adopted_by_item_id"):
            adopter = id_in(row, "adopted_by_item_id")
        if adopter is None and row.word("status") == "adopted":
            tables.diagnostics.warn(
                row.where, "a plan whose adopter is gone can be rewritten again"
            )
        if row.value("title") or row.value("archived_at"):
            tables.diagnostics.warn(row.where, "a document's title and archiving are not kept")
        return check_plan(ImportedPlan(row.where, slug, row.text("body") or "", adopter))

    return tables.read("plan_documents", plan) + tables.read("documents", plan)


def _adoption(row: Record) -> tuple[str, str] | None:
    """Return the ids of a document and of the item that adopted it, if this link is an adoption."""
    if (row.word("relation"), row.word("from_kind")) != ("adopted_by", "document"):
        return None
    return id_in(row, "from_id"), id_in(row, "to_id")
