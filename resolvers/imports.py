"""Importing another tool's file."""

import asyncio
from dataclasses import replace

from strawberry import ID

from workseal.engine.imports.import_items import ImportItems
from workseal.engine.imports.uploads import SendImportPart, Upload, parts_of
from workseal.refusals import Code, Refusal
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.imports.backlog import Skipped
from workseal.rules.imports.new_items import Report
from workseal.schema.context import Info
from workseal.schema.imports import ImportInput, ImportReport, UploadInput


@mutation(ImportReport, ImportItems)
async def import_items(
    info: Info,
    input: ImportInput,
    dry_run: bool = False,
    update: bool = False,
    upload: UploadInput | None = None,
) -> Report:
    """Add what is new in another tool's file, all or nothing. With `update`, also take its changes
    to the items that nobody has touched here. `workseal import` reads a file into this form. The
    request may be up to 64 MiB. With `upload`, the file is those parts and then `input`."""
    parts = Upload(upload.id, upload.parts) if upload else None
    backlog = await asyncio.to_thread(input.value)
    try:
        done = await send(info, ImportItems(backlog, input.under, update, dry_run, parts))
    except Refusal as refusal:
        if refusal.obstacles[0].code in (Code.CONFLICT, Code.INVALID, Code.TOO_LARGE):
            await _discard(info, parts)
        raise
    await _discard(info, parts)
    skipped = [Skipped(**entry) for entry in done.result["skipped"]]
    return replace(Report(**done.result), skipped=skipped)


@mutation(int, SendImportPart)
async def send_import_part(info: Info, upload: ID, number: int, input: ImportInput) -> int:
    """Store one part of a large file for `importItems(upload:)`, and give its number back. Choose
    any new id for the upload, and number its parts from 1. Only the lists of `input` count."""
    backlog = await asyncio.to_thread(input.value)
    return (await send(info, SendImportPart(upload, number, backlog))).result


async def _discard(info: Info, upload: Upload | None) -> None:
    context = info.context
    if upload:
        of = parts_of(context.request.caller.subject, upload.id)
        await context.store.upkeep.discard(context.workspace, of)
