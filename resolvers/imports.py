"""Importing another tool's file."""

from dataclasses import replace

from workseal.engine.imports.import_items import ImportItems
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.imports.backlog import Skipped
from workseal.rules.imports.new_items import Report
from workseal.schema.context import Info
from workseal.schema.imports import ImportInput, ImportReport


@mutation(ImportReport, ImportItems)
async def import_items(
    info: Info, input: ImportInput, dry_run: bool = False, update: bool = False
) -> Report:
    """Add what is new in another tool's file, all or nothing. With `update`, also take its changes
    to the items that nobody has touched here. `workseal import` reads a file into this form. The
    request may be up to 64 MiB."""
    report = (await send(info, ImportItems(input.value(), input.under, update, dry_run))).result
    skipped = [Skipped(**entry) for entry in report["skipped"]]
    return replace(Report(**report), skipped=skipped)
