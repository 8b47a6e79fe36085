"""Importing another tool's file."""

import asyncio
from dataclasses import asdict
from typing import Any

from workseal.graph.change import Change
from workseal.refusals import require
from workseal.resolvers.roots import mutation, screen, write
from workseal.resolvers.steps.importing.backlogs import import_backlog
from workseal.rules.config.reader import read_config
from workseal.rules.imports.backlog import Skipped
from workseal.rules.imports.new_items import Report, check_backlog
from workseal.rules.trust.actors import Access
from workseal.schema.context import Info
from workseal.schema.imports import ImportInput, ImportReport


@mutation(ImportReport, Access.OWN)
async def import_items(
    info: Info, input: ImportInput, dry_run: bool = False, update: bool = False
) -> Report:
    """Add what is new in another tool's file, all or nothing. With `update`, also take its changes
    to the items that nobody has touched here. `workseal import` reads a file into this form. The
    request may be up to 64 MiB."""
    backlog = input.value()
    require(*check_backlog(backlog))
    await screen(info)
    config = (
        None if backlog.config is None else await asyncio.to_thread(read_config, backlog.config)
    )

    async def apply(change: Change) -> dict[str, Any]:
        return asdict(await import_backlog(change, backlog, config, input.under, update))

    report = (await write(info, apply, is_dry_run=dry_run)).result
    return Report(**report | {"skipped": [Skipped(**entry) for entry in report["skipped"]]})
