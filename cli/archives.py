"""`export`, `restore` and `verify`."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile, mkstemp
from typing import IO, TYPE_CHECKING, Any

import click

from workseal.cli.invocation import Invocation, invoked
from workseal.cli.output import Failure
from workseal.cli.views import counted

if TYPE_CHECKING:
    from workseal.evidence.verification import Summary

_FILE = click.Path(path_type=Path, readable=False)


def _head(value: str) -> str:
    """An empty one must not skip the check, nor one cut short pass for a rewritten log."""
    head = value.strip().lower()
    if not re.fullmatch("[0-9a-f]{64}", head):
        raise ValueError(f"{value!r} is not a head, which is 64 hex digits.")
    return head


@click.command()
@click.argument("file", type=_FILE)
@invoked
def export(call: Invocation, file: Path) -> None:
    """Write the whole workspace to a file that anyone can verify."""
    with _explained(file), _replacing(file) as opened:
        call.client().export(opened)
        head = _last_line(opened)["data"]
    lines = [f"Exported {counted(head['seq'], 'event')} to {file}.", f"Head: {head['hash']}"]
    call.answer({"file": str(file), "seq": head["seq"], "head": head["hash"]}, lines)


@click.command()
@click.argument("file", type=_FILE)
@invoked
def restore(call: Invocation, file: Path) -> None:
    """Rebuild an export in an empty or new --workspace."""
    with _explained(file), file.open("rb") as opened:
        call.progress(f"Checking and restoring {file}...")
        restored = call.client().restore(opened)
    call.answer(restored, [f"Restored {counted(restored.seq, 'event')} in {restored.workspace}."])


@click.command()
@click.argument("file", type=_FILE, required=False)
@click.option(
    "--head", type=_head, metavar="HASH", help="A head that you kept, which the log must hold."
)
@invoked
def verify(call: Invocation, file: Path | None, head: str | None) -> None:
    """Check an export, with no server; or with no FILE, the live graph."""
    # Here rather than above, so that `workseal --help` doesn't load the checks.
    from workseal.evidence import verification
    from workseal.evidence.archives import Fault

    with (
        _explained(file or "A temporary file"),
        file.open("rb") if file else TemporaryFile() as opened,
    ):
        if file is None:
            call.client().export(opened)
            opened.seek(0)
        try:
            summary = verification.verify(opened, head)
        except Fault as fault:
            raise Failure(f"{file or 'The live graph'} fails. {fault}") from None
    call.answer(summary, _passed(summary, has_kept_head=bool(head)))


def _passed(summary: "Summary", *, has_kept_head: bool) -> Iterator[str]:
    counts = ", ".join(counted(summary.records[kind], kind) for kind in ("event", "item", "note"))
    yield f"Verified {summary.workspace}: {counts}, {counted(summary.signatures, 'signature')}."
    yield f"Head: {summary.head}"
    yield f"Signed by: {summary.signer}"
    if not has_kept_head:
        yield "Keep that head. Only with --head can a log that was rewritten whole be noticed."


def _last_line(file: IO[bytes]) -> Any:
    file.seek(max(0, file.tell() - 4096))
    return json.loads(file.read().splitlines()[-1])


@contextmanager
def _explained(file: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failure(f"{file}: {error.strerror or error}.") from None


@contextmanager
def _replacing(file: Path) -> Iterator[IO[bytes]]:
    """Written beside its place and then renamed, so that a failure leaves an earlier one whole."""
    descriptor, name = mkstemp(dir=file.parent, prefix=".export-")
    try:
        with os.fdopen(descriptor, "w+b") as opened:
            yield opened
            opened.flush()
            os.fsync(descriptor)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
