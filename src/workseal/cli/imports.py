"""`import`."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.lookups import workspace_exists
from workseal.cli.output import json_fields
from workseal.cli.progress import showing_progress
from workseal.client import ImportReport, Skipped
from workseal.client.addresses import DEFAULT_WORKSPACE
from workseal.client.errors import no_such
from workseal.importers.checks import is_id
from workseal.importers.errors import BadRecord, UnreadableFile
from workseal.importers.formats import read_file
from workseal.importers.inputs import import_input, with_prefix
from workseal.importers.reading import Reading
from workseal.render.errors import Failure
from workseal.render.words import counted
from workseal.rules.imports.backlog import Backlog

_MAX_REASONS = 10
_MAX_PLACES = 3


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.option("--prefix", default="", help="Put this before every id in the file.")
@click.option("--under", metavar="ID", help="The parent of the file's top-level items.")
@click.option("--skip-bad-lines", is_flag=True, help="Report each bad record, and go on.")
@click.option(
    "--update", is_flag=True, help="Apply the file's changes to items that nobody has touched here."
)
@click.option("--dry-run", is_flag=True, help="Report what would happen, and write nothing.")
@with_invocation
def import_file(
    call: Invocation,
    file: Path,
    prefix: str,
    under: str | None,
    skip_bad_lines: bool,
    update: bool,
    dry_run: bool,
) -> None:
    """Import from Beads, Task Orchestrator or Task Master.

    It is all or nothing. Importing again adds what is new, and reports other changes in the file,
    which --update applies. A --workspace that doesn't exist is created.
    """
    if prefix and not is_id(prefix):
        raise click.BadParameter(
            "It must be how an id can start, as in api-", param_hint="--prefix"
        )
    reading = _read(file, skip_bad_lines)
    backlog = with_prefix(reading.backlog, prefix)
    if too_long := next((item for item in backlog.items if not is_id(item.id)), None):
        raise Failure(f"{file}, {too_long.where}: with that --prefix, its id is too long.")
    client = call.named_client()
    workspace = client.address.workspace
    call.progress(f"Read {counted(len(backlog.items), 'item')} from {file}.")
    for warning in reading.warnings:
        call.progress(f"Warning: {warning}.")

    exists = workspace_exists(client)
    if not exists and under is not None:
        raise no_such("workspace", workspace)
    if not exists and dry_run:
        report = _contents(backlog)
        outcome = f"There is no workspace {workspace} yet; an import creates it. The file holds"
    else:
        if not exists:
            call.client(DEFAULT_WORKSPACE).create_workspace(workspace)
            call.progress(f"Created the workspace {workspace}.")
        call.progress(f"{'Checking against' if dry_run else 'Importing into'} {workspace}...")
        given = import_input(backlog, under=under)
        with showing_progress(client, "IMPORT", "Importing") as bar:
            on_sent = partial(bar.show, "Sending")
            report = client.import_items(given, dry_run=dry_run, update=update, on_sent=on_sent)
        outcome = "Would import" if dry_run else "Imported"

    unread = (Skipped(entry.where, entry.reason) for entry in reading.skipped)
    report = replace(report, skipped=(*unread, *report.skipped))
    renamed = [replace(r, id=prefix + r.id, new_id=prefix + r.new_id) for r in reading.renamed]
    lines = [
        *_summary(outcome, report),
        *(
            f"The file repeats the id {r.id}, so {r.title!r} comes in as {r.new_id}."
            for r in renamed
        ),
        *_skips(report.skipped),
    ]
    read = {
        "warnings": reading.warnings,
        "renamed": [json_fields(entry) for entry in renamed],
        "metadataFields": reading.metadata_fields,
    }
    call.answer(json_fields(report) | read, lines)


def _read(file: Path, skip_bad_lines: bool) -> Reading:
    try:
        return read_file(file, skip_bad_lines=skip_bad_lines)
    except BadRecord as bad:
        remedy = "Nothing was imported. Correct that record, or add --skip-bad-lines."
        raise Failure(f"{file}, {bad}.", remedy) from None
    except UnreadableFile as error:
        raise Failure(f"{file}: {error}.") from None


def _contents(backlog: Backlog) -> ImportReport:
    """Count what the file holds, including any edges that the server would skip."""
    notes = [note for item in backlog.items for note in item.notes]
    return ImportReport(
        items=len(backlog.items),
        dependencies=len(backlog.dependencies),
        notes=len(notes),
        unchanged=0,
        unchecked_notes=sum(note.claimed_name is not None for note in notes),
        events=len(backlog.events),
        plans=len(backlog.plans),
        configured=backlog.config is not None,
        skipped=(),
        memories=len(backlog.memories),
    )


def _summary(outcome: str, report: ImportReport) -> Iterator[str]:
    edges = counted(report.dependencies, "dependency", "dependencies")
    yield f"{outcome} {counted(report.items, 'item')}, {edges} and {counted(report.notes, 'note')}."
    more = [
        counted(report.events, "event") if report.events else None,
        counted(report.plans, "plan") if report.plans else None,
        counted(report.memories, "memory", "memories") if report.memories else None,
        "its configuration" if report.configured else None,
    ]
    if any(more):
        yield f"With them: {', '.join(filter(None, more))}."
    if report.updated:
        yield f"Changed as the file says: {counted(report.updated, 'item')}."
    if report.outdated:
        yield f"Changed in the file, but not here: {counted(report.outdated, 'item')}."
    if report.unchanged:
        yield f"Already there, and left unchanged: {counted(report.unchanged, 'item')}."
    if report.unchecked_notes:
        yield (
            f"UNCHECKED: {counted(report.unchecked_notes, 'note')}. A file proves nothing about"
            " the authors that it names, so reads withhold their notes unless given --trust any."
            " To vouch for them: workseal endorse --unchecked --reason WHY"
        )


def _skips(skipped: tuple[Skipped, ...]) -> Iterator[str]:
    """Summarise what was skipped by reason, since one file can hold thousands of tombstones."""
    if not skipped:
        return
    yield f"Skipped {len(skipped):,} (--json lists each):"
    reasons = Counter(entry.reason for entry in skipped)
    for reason, count in reasons.most_common(_MAX_REASONS):
        places = [entry.where for entry in skipped if entry.reason == reason][:_MAX_PLACES]
        more = f" and {count - len(places):,} more" if count > len(places) else ""
        yield f"  {', '.join(places)}{more}: {reason}"
    if len(reasons) > _MAX_REASONS:
        yield f"  and for {counted(len(reasons) - _MAX_REASONS, 'other reason')}"
