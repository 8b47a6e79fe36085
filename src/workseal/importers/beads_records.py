"""The issues in a Beads file: the lines of an export, or what `bd list --json` prints."""

import json
import re
from collections.abc import Iterator
from typing import Any

from workseal.importers import beads_items, documents, text
from workseal.importers.errors import BadRecord, UnreadableFile
from workseal.importers.reading import Omissions
from workseal.importers.records import Record
from workseal.importers.spellings import Spellings
from workseal.importers.versions import Latest, have_one_title

LIST_KEYS = ("data", "issues")  # Where an object holds the list of issues.

_OPENING = re.compile(r'\{\s*"(id|title|_type|_schema)"\s*:')
_OPENING_OF_A_LIST = re.compile(r'\W*?(\[\s*\{|\{\s*"(schema_version|data|issues)"\s*:)')
_CONFLICT_MARKER = re.compile(r"([<=>|])\1{6}( |$)")
_LOST_IN_A_CONFLICT = "another issue has its id: resolve the merge conflict to import both"
_SPELLINGS = Spellings(
    id=(),
    title=(),
    description=("body", "desc"),
    status=("state",),
    priority=(),
    issue_type=("type",),
    labels=("tags",),
    design=(),
    acceptance_criteria=("acceptance",),
    notes=(),
    close_reason=("closed_reason", "resolution"),
    comments=(),
    created_at=("created",),
    updated_at=("updated",),
    closed_at=("completed_at",),
    defer_until=("deferred_until",),
    is_template=(),
    wisp_plane=(),
    dependencies=("deps",),
    blocked_by=("blockers", "depends_on"),
    blocks=(),
    parent=("parent_id",),
    children=(),
    duplicate_of=(),
    superseded_by=(),
)


def recognises(data: bytes) -> bool:
    """One likely line is enough, so that a damaged file gets an error that names the damage."""
    content = text.decode(data)
    if any(_looks_like_an_issue(*line) for line in text.lines(content)):
        return True
    try:
        listed = _listed(data)
    except UnreadableFile:
        return True
    return any(isinstance(entry, dict) and "title" in entry for entry in listed or ())


def latest_versions(data: bytes, omissions: Omissions) -> Iterator[tuple[str, Record]]:
    """Each issue, with the id that the file gives it."""
    latest, conflict = Latest("updated_at", _is_same, omissions), None
    listed = _listed(data)
    lines = text.lines(text.decode(data))
    for where, entry in lines if listed is None else _numbered(listed, omissions):
        with omissions.if_bad():
            if listed is None and _CONFLICT_MARKER.match(entry):
                conflict = _LOST_IN_A_CONFLICT
                raise BadRecord(where, "a merge conflict marker")
            record = _record(where, _parse(where, entry) if listed is None else entry)
            if record.value("_schema") and not record.value("title"):
                continue  # The header of an export.
            if (kind := record.word("_type") or "issue") != "issue":
                omissions.skip(where, f"not an issue, but of the type {kind}")
                continue
            # Checked now, while a fault can still be blamed on its line.
            record.word("status")
            record.time("created_at")
            latest.offer(beads_items.id_of(record), record, conflict=conflict)
    return latest.records()


def _is_same(first: Record, second: Record) -> bool:
    """An edit changes only the title, and old versions of Beads reset only the creation time."""
    if "tombstone" in (first.word("status"), second.word("status")):
        return True
    one, other = first.time("created_at"), second.time("created_at")
    return have_one_title(first, second) or (one is not None and one == other)


def _listed(data: bytes) -> list[Any] | None:
    """The issues of a file that is one JSON document. None if it has an issue on each line."""
    content = text.decode(data)
    try:
        document = documents.plain(documents.parse(data))
    except UnreadableFile:
        if _OPENING_OF_A_LIST.match(content):
            raise
        return None
    if isinstance(document, dict) and "title" not in document:
        document = next((document[key] for key in LIST_KEYS if key in document), None)
    elif isinstance(document, dict) and len(list(text.lines(content))) == 1:
        return None
    if isinstance(document, dict):
        return [document]
    return document if isinstance(document, list) else None


def _numbered(listed: list[Any], omissions: Omissions) -> list[tuple[str, Any]]:
    partial = "a listing may leave out issues and comments, which `bd export -o FILE` writes"
    omissions.warn("issue 1", partial)
    return [(f"issue {number}", entry) for number, entry in enumerate(listed, start=1)]


def _parse(where: str, line: str) -> Any:
    if text.has_undecoded_bytes(line):
        raise BadRecord(where, "not valid UTF-8; save the file in that encoding")
    try:
        return json.loads(line, object_pairs_hook=documents.without_repeats)
    except UnreadableFile as error:
        raise BadRecord(where, str(error)) from None
    except json.JSONDecodeError as error:
        raise BadRecord(where, f"not valid JSON ({error.msg}: column {error.colno})") from None
    except (ValueError, RecursionError):
        raise BadRecord(where, "JSON nested too deeply, or a number too long, to read") from None


def _record(where: str, fields: Any) -> Record:
    if not isinstance(fields, dict):
        raise BadRecord(where, "not a JSON object")
    return _SPELLINGS.record(where, fields)


def _looks_like_an_issue(where: str, line: str) -> bool:
    try:
        return bool(_OPENING.match(line) or _record(where, _parse(where, line)).value("title"))
    except BadRecord:
        return False
