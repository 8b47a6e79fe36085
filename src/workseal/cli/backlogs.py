"""`export --format beads` and `--format csv`."""

from collections.abc import Iterator
from pathlib import Path

from workseal.atomic_files import PRIVATE, atomic_write
from workseal.cli.invocation import Invocation
from workseal.cli.output import json_fields
from workseal.client import ExportedBacklog
from workseal.client.enums import BacklogFormat, Trust
from workseal.render.errors import Failure
from workseal.render.words import counted

OVERWRITE_ADVICE = "Nothing was written. Choose another name, or add --overwrite to replace it."


def export_backlog(
    call: Invocation,
    file: str,
    target: Path,
    format: BacklogFormat,
    trust: Trust | None,
    *,
    overwrite: bool,
) -> None:
    """Write to `target`, which `file` names.

    A file that is there may be Beads' own, or a sheet that somebody has edited, and we can't tell.
    So only an empty one is replaced without `overwrite`.
    """
    exists = target.exists()
    if exists and target.stat().st_size and not overwrite:
        raise Failure(f"{file} exists.", OVERWRITE_ADVICE)
    with atomic_write(target, mode=PRIVATE, overwrite=overwrite or exists) as opened:
        exported = call.client().export_backlog(opened, format, trust=trust)
    call.answer({"file": file} | json_fields(exported), _summary(file, exported))


def _summary(file: str, exported: ExportedBacklog) -> Iterator[str]:
    memories = f" and {counted(exported.memories, 'memory', 'memories')}" * (exported.memories > 0)
    yield f"Exported {counted(exported.items, 'item')}{memories} to {file}."
    withheld = [
        counted(number, *names)
        for number, *names in (
            (exported.withheld_items, "item"),
            (exported.withheld_notes, "note"),
            (exported.withheld_memories, "memory", "memories"),
        )
        if number
    ]
    if withheld:
        yield (
            f"Withheld: {', '.join(withheld)}. --trust any adds what isn't verified, such as"
            " imported comments."
        )
    if exported.cut_cells:
        yield (
            f"Cut to what a spreadsheet can hold: {counted(exported.cut_cells, 'cell')}."
            " --format beads keeps all the text."
        )
