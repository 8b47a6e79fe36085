"""Task Orchestrator's plans, and since 4.0 its other documents, as stashed plans."""

from workseal.importers.checks import check_items
from workseal.importers.orchestrator_rows import id_in
from workseal.importers.orchestrator_tables import Tables
from workseal.importers.records import Record
from workseal.rules.imports.backlog import ImportedPlan


def read(tables: Tables) -> list[ImportedPlan]:
    links = tables.read("links", _adoption)
    if others := links.count(None):
        tables.omissions.skip("links", f"{others:,} links that are not a plan's adoption")
    adopters = dict(filter(None, links))
    slugs: set[str] = set()

    def plan(row: Record) -> ImportedPlan:
        slug, kind = row.text("slug") or "", row.word("kind") or "plan"
        slug = slug if kind == "plan" else f"{kind}/{slug}"
        if slug in slugs:  # Each project had slugs of its own, and here they share one workspace.
            slug = f"{id_in(row, 'root_item_id')}/{slug}"
            tables.omissions.warn(row.where, "a plan whose slug is taken comes in as ROOT_ID/SLUG")
        slugs.add(slug)
        adopter = adopters.get(row.text("id") or "")
        if row.value("adopted_by_item_id"):
            adopter = id_in(row, "adopted_by_item_id")
        if adopter is None and row.word("status") == "adopted":
            tables.omissions.warn(row.where, "a plan whose adopter is gone can be rewritten again")
        if row.value("title") or row.value("archived_at"):
            tables.omissions.warn(row.where, "a document's title and archiving are not kept")
        return check_items(ImportedPlan(row.where, slug, row.text("body") or "", adopter))

    return tables.read("plan_documents", plan) + tables.read("documents", plan)


def _adoption(row: Record) -> tuple[str, str] | None:
    """A document, and the item that adopted it."""
    if (row.word("relation"), row.word("from_kind")) != ("adopted_by", "document"):
        return None
    return id_in(row, "from_id"), id_in(row, "to_id")
