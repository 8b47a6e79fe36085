"""`export`, `restore` and `verify`."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, TYPE_CHECKING, Any, Literal

import click

from workseal.atomic_files import PRIVATE, atomic_write
from workseal.cli.backlogs import OVERWRITE_ADVICE, export_backlog
from workseal.cli.invocation import Invocation, with_invocation
from workseal.cli.options import trust_option
from workseal.cli.output import json_fields
from workseal.cli.repositories import Accounted, verify_repository
from workseal.cli.texts import STANDARD_INPUT, line_of
from workseal.client import SetupError
from workseal.client.enums import BacklogFormat, Trust
from workseal.render.errors import Failure
from workseal.render.words import counted
from workseal.text.export_opening import read_opening, why_not_an_export

if TYPE_CHECKING:
    from workseal.audit.verification import Summary

_FILE = click.Path(readable=False)


def _head(value: str) -> str:
    """Parse --head. An empty one must not skip the check, nor a short one look like tampering."""
    head = line_of(value).strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", head):
        raise ValueError(f"{value!r} is not a head, which is 64 hex digits.")
    return head


@click.command()
@click.argument("file", type=_FILE)
@click.option(
    "--format",
    type=click.Choice(["workseal", "beads", "csv"], case_sensitive=False),
    default="workseal",
    show_default=True,
    help="beads and csv hold the items that you may see, and need no more than READ.",
)
@trust_option
@click.option("--overwrite", is_flag=True, help="Replace FILE, whatever it holds.")
@with_invocation
def export(
    call: Invocation,
    file: str,
    format: Literal["workseal"] | BacklogFormat,
    trust: Trust | None,
    overwrite: bool,
) -> None:
    """Write the whole workspace to a file that anyone can verify, or its items for another tool.

    It replaces only an earlier export of the same log, unless told to --overwrite.
    """
    if file == STANDARD_INPUT:
        raise click.UsageError("An export goes to a file, so give a name instead of `-`.")
    if format != "workseal":
        with _reporting_os_errors(file):
            export_backlog(call, file, _target(Path(file)), format, trust, overwrite=overwrite)
        return
    source = click.get_current_context().get_parameter_source("format")
    if file.lower().endswith(".csv") and source is click.core.ParameterSource.DEFAULT:
        raise click.UsageError("Add --format csv for a spreadsheet. The default is a whole backup.")
    if trust:
        raise click.UsageError("--trust goes with --format beads or csv. This format holds all.")
    client = call.named_client()
    with _reporting_os_errors(file), _replacing(Path(file), overwrite=overwrite) as opened:
        client.export(opened)
        head = _last_line(opened)["data"]
    lines = [f"Exported {counted(head['seq'], 'event')} to {file}.", f"Head: {head['hash']}"]
    call.answer({"file": file, "seq": head["seq"], "head": head["hash"]}, lines)


@click.command()
@click.argument("file", type=_FILE)
@with_invocation
def restore(call: Invocation, file: str) -> None:
    """Rebuild an export in an empty or new --workspace."""
    client = call.named_client()
    with _reading(file) as opened:
        call.progress(f"Checking and restoring {file}...")
        restored = client.restore(opened)
    _save_head(call, client.address.url, restored.head)
    lines = [f"Restored {counted(restored.seq, 'event')} in {restored.workspace}."]
    lines += [f"Revoked anew, as a leaked key: {did}" for did in restored.revoked]
    call.answer(restored, lines)


@click.command()
@click.argument("file", type=_FILE, required=False)
@click.option(
    "--head", type=_head, metavar="HASH", help="An earlier head that the log must contain."
)
@click.option("--accept-head", is_flag=True, help="Accept the live log, even if it was replaced.")
@click.option(
    "--repo",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Also check that each commit on this repository's target was landed or endorsed.",
)
@with_invocation
def verify(
    call: Invocation, file: str | None, head: str | None, accept_head: bool, repo: Path | None
) -> None:
    """Check an export offline or, with no FILE, the live graph.

    The live log must also still contain the head that was last verified from this WORKSEAL_HOME.
    """
    if file is None:
        _verify_live(call, head, repo, accept_head=accept_head)
        return
    if accept_head:
        raise click.UsageError("--accept-head is for the live graph, so leave out FILE.")
    with _reading(file) as opened:
        summary = _verify_export(opened, file, head)
        accounted = verify_repository(opened, repo, None) if repo else None
    advice = "Keep that head. Only with --head can a log that was rewritten whole be noticed."
    _answer(call, summary, accounted, [] if head else [advice])


def _verify_live(
    call: Invocation, head: str | None, repo: Path | None, *, accept_head: bool
) -> None:
    client = call.named_client()
    earlier = None if accept_head else call.home.verified_head(client.address.url)
    with _reporting_os_errors("A temporary file"), TemporaryFile() as opened:
        client.export(opened)
        opened.seek(0)
        summary = _verify_export(opened, "The live graph", head)
        if earlier is not None and not _contains_event(opened, earlier):
            raise Failure(
                f"The live graph fails. Its log no longer holds the head {earlier}, which was"
                " verified here before: it was rewritten, cut back or replaced.",
                "If you know why, such as a database that was put back from a backup, accept the"
                " new head with `workseal verify --accept-head`.",
            )
        _save_head(call, client.address.url, str(summary.head))
        accounted = verify_repository(opened, repo, client.code_settings()) if repo else None
    outcome = (
        "The log still holds the head that was last verified here."
        if earlier
        else "No earlier head of this home was checked. The next `verify` here checks this one."
    )
    _answer(call, summary, accounted, [outcome])


def _answer(
    call: Invocation, summary: "Summary", accounted: Accounted | None, closing: list[str]
) -> None:
    if accounted is None:
        call.answer(summary, [*_summary_lines(summary), *closing])
    else:
        lines = [*_summary_lines(summary), str(accounted), *closing]
        call.answer(json_fields(summary) | {"repository": accounted}, lines)


def _verify_export(opened: IO[bytes], name: str, head: str | None) -> "Summary":
    # Imported here, so that `workseal --help` doesn't load the checks.
    from workseal.audit import verification
    from workseal.audit.export_format import Fault

    try:
        return verification.verify(opened, head)
    except Fault as fault:
        raise Failure(f"{name} fails. {fault}") from None


def _save_head(call: Invocation, url: str, head: str) -> None:
    """Save the head for the next `verify`. A failure is only a warning, since the work is done."""
    try:
        call.home.save_verified_head(url, head)
    except SetupError as error:
        call.progress(f"Warning: this head was not kept for the next `verify`. {error}")


def _summary_lines(summary: "Summary") -> Iterator[str]:
    counts = ", ".join(counted(summary.records[kind], kind) for kind in ("event", "item", "note"))
    yield f"Verified {summary.workspace}: {counts}, {counted(summary.signatures, 'signature')}."
    yield f"Head: {summary.head}"
    yield f"Signed by: {summary.signer}"


def _last_line(file: IO[bytes]) -> Any:
    file.seek(max(0, file.tell() - 4096))
    return json.loads(file.read().splitlines()[-1])


@contextmanager
def _reporting_os_errors(file: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"{file}: {error.strerror or error}.") from None


@contextmanager
def _reading(file: str) -> Iterator[IO[bytes]]:
    """Open an export. It is read twice, so a pipe is first copied to a temporary file."""
    with _reporting_os_errors(file), ExitStack() as stack:
        if file != STANDARD_INPUT:
            source: IO[bytes] = stack.enter_context(Path(file).open("rb"))
        else:
            source = sys.stdin.buffer if sys.stdin else BytesIO()
        if file == STANDARD_INPUT or not source.seekable():
            copy = stack.enter_context(TemporaryFile())
            copy.write(opening := read_opening(source))
            if not why_not_an_export(opening):  # Any other file is refused by its opening alone.
                shutil.copyfileobj(source, copy)
            copy.seek(0)
            source = copy
        yield source


def _target(file: Path) -> Path:
    target = Path(os.path.realpath(file))  # A link stays a link.
    if target.exists() and not target.is_file():
        raise Failure(f"{file} is not a regular file.", "Name a file for the export.")
    return target


@contextmanager
def _replacing(file: Path, *, overwrite: bool) -> Iterator[IO[bytes]]:
    """Open a new export, which replaces `file` only once it is complete and safe to do so."""
    target = _target(file)
    with atomic_write(target, mode=PRIVATE) as opened:
        yield opened
        if not overwrite and target.exists() and target.stat().st_size:
            _require_earlier_export(file, opened)


def _contains_event(export: IO[bytes], event_hash: str) -> bool:
    """Whether an export has this event. Hashes are chained, so it then has all before it too."""
    from workseal.audit.export_format import ArchiveReader

    export.seek(0)
    events = (record for record in ArchiveReader(export) if record.kind == "event")
    return any(event.data["hash"] == event_hash for event in events)


def _require_earlier_export(file: Path, new: IO[bytes]) -> None:
    from workseal.audit.export_format import ArchiveReader, Fault

    with file.open("rb") as old:
        reader = ArchiveReader(old)
        try:
            for _ in reader:  # To its end, where the head is.
                pass
        except Fault:
            raise Failure(f"{file} exists, and is not a whole export.", OVERWRITE_ADVICE) from None
    if not _contains_event(new, reader.head[1]):
        raise Failure(
            f"{file} is an export with events that this log doesn't hold.", OVERWRITE_ADVICE
        )
