"""Reading a file of any known format, recognised by its content and never by its name."""

import io
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from workseal.importers import beads, databases, json_text, orchestrator, task_master
from workseal.importers.errors import UnreadableFile
from workseal.importers.files import File
from workseal.importers.reading import Diagnostics, Reading
from workseal.rules.imports.backlog import Backlog
from workseal.text.export_opening import read_opening, why_not_an_export

_TITLE_KEY = re.compile(rb'"title"\s*:')


@dataclass(frozen=True, slots=True)
class Format:
    description: str
    recognises: Callable[[File], bool]
    read: Callable[[File, Diagnostics], Backlog]  # It sets `origin` to only the format's name.


# The first format that recognises a file reads it. Beads accepts the most, so it stays last.
FORMATS = (
    Format("Task Orchestrator's SQLite database", databases.is_sqlite, orchestrator.read),
    Format("Task Master's tasks.json", task_master.recognises, task_master.read),
    Format("Beads' JSONL or JSON", beads.recognises, beads.read),
)


def read_file(path: Path, *, skip_bad_lines: bool = False) -> Reading:
    file = File.read(path)
    if not file.data.strip():
        raise UnreadableFile("it is empty")
    if not why_not_an_export(read_opening(io.BytesIO(file.data))):
        raise UnreadableFile("it is a whole workspace, which `workseal restore` reads")
    known = next((known for known in FORMATS if known.recognises(file)), None)
    if known is None:
        if _TITLE_KEY.search(file.data):
            json_text.parse(file.text)  # If it is damaged JSON, this says where.
        choices = ", ".join(known.description for known in FORMATS)
        raise UnreadableFile(f"it is in none of the formats that can be imported: {choices}")

    diagnostics = Diagnostics(skip_bad_records=skip_bad_lines)
    backlog = known.read(file, diagnostics)
    name = path.name.encode(errors="replace").decode()  # A file's name needn't be Unicode.
    backlog = replace(backlog, origin=f"{backlog.origin}:{name}")
    warnings = [f"{warning} (first at {where})" for warning, where in diagnostics.warnings.items()]
    unused = dict(diagnostics.metadata_fields.most_common())
    if unused:
        counts = ", ".join(f"{name} ({count:,})" for name, count in unused.items())
        warnings.insert(0, f"these fields have no meaning here, and are kept as metadata: {counts}")
    return Reading(
        backlog, tuple(diagnostics.skipped), tuple(warnings), tuple(diagnostics.renamed), unused
    )
