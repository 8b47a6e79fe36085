"""Reading a file of any known format, recognised by its content and never by its name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workseal.importers import beads
from workseal.importers.errors import UnreadableFile
from workseal.importers.reading import Omissions, Reading
from workseal.rules.backlog import Backlog, ImportedDependency, ImportedItem

# Well above what the server takes, since tombstones and UTF-16 make a file larger than its import.
_MAX_BYTES = 256 * 2**20


@dataclass(frozen=True, slots=True)
class Format:
    name: str
    description: str
    recognises: Callable[[bytes], bool]
    read: Callable[[bytes, Omissions], tuple[list[ImportedItem], list[ImportedDependency]]]


# The first that recognises a file reads it. Beads forgives the most, so it stays last.
FORMATS = (
    Format("beads", "Beads JSONL (one object a line, not an array)", beads.recognises, beads.read),
)


def read_file(path: Path, *, skip_bad_lines: bool = False) -> Reading:
    data = _bytes_of(path)
    known = next((known for known in FORMATS if known.recognises(data)), None)
    if known is None:
        choices = ", ".join(known.description for known in FORMATS)
        raise UnreadableFile(f"it is in none of the formats that can be imported: {choices}")

    omissions = Omissions(skip_bad_records=skip_bad_lines)
    items, dependencies = known.read(data, omissions)
    name = path.name.encode(errors="replace").decode()  # A file's name needn't be Unicode.
    backlog = Backlog(f"{known.name}:{name}", tuple(items), tuple(dependencies))
    warnings = (f"{warning} (first at {where})" for warning, where in omissions.warnings.items())
    return Reading(backlog, tuple(omissions.skipped), tuple(warnings))


def _bytes_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
    except OSError as error:
        raise UnreadableFile(f"it can't be read: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise UnreadableFile(f"it is larger than {_MAX_BYTES >> 20} MiB")
    if not data.strip():
        raise UnreadableFile("it is empty")
    return data
