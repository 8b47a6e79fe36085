"""Putting an export in its place, without losing what was there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from workseal.atomic_files import PRIVATE, atomic_write
from workseal.render.errors import Failure

_WAY_OUT = "Nothing was written. Choose another name, or add --overwrite to replace it."


@contextmanager
def replacing(file: Path, *, overwrite: bool) -> Iterator[IO[bytes]]:
    """Written beside its place and then renamed, so that a failure leaves an earlier one whole."""
    target = Path(os.path.realpath(file))  # A link stays a link.
    if target.exists() and not target.is_file():
        raise Failure(f"{file} is not a regular file.", "Name a file for the export.")
    with atomic_write(target, mode=PRIVATE) as opened:
        yield opened
        if not overwrite and target.exists() and target.stat().st_size:
            _require_earlier_export(file, opened)


def holds_event(export: IO[bytes], event_hash: str) -> bool:
    """A log that holds an event holds all those before it too, since each hash covers the last."""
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
            raise Failure(f"{file} exists, and is not a whole export.", _WAY_OUT) from None
    if not holds_event(new, reader.head[1]):
        raise Failure(f"{file} is an export with events that this log doesn't hold.", _WAY_OUT)
