"""Reads a Beads file: the lines of an export, or what `bd list --json` prints.

This module finds the issues. `beads_items` and `beads_edges` read each of them, and `beads_links`
turns the edges into parents and dependencies.
"""

import re
from collections.abc import Iterator
from typing import Any

from workseal.importers import beads_corrections, beads_edges, beads_items, beads_links, json_text
from workseal.importers.checks import check_item, is_id
from workseal.importers.errors import BadRecord, UnreadableFile
from workseal.importers.files import File
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record, Spellings
from workseal.importers.repeated_ids import LatestVersions, UniqueIds, have_same_title
from workseal.rules.imports.backlog import Backlog, ImportedItem, ImportedMemory
from workseal.rules.values import NAME_LENGTH
from workseal.text.beads import FIELDS

LIST_KEYS = ("data", "issues")  # Where an object holds the list of issues.

_OPENING = re.compile(r'\{\s*"(id|title|_type|_schema)"\s*:')
_OPENING_OF_A_LIST = re.compile(r'\W*?(\[\s*\{|\{\s*"(schema_version|data|issues)"\s*:)')
_INDENTED_OBJECT = re.compile(r"\s*\{ *[\r\n]")
_END_BEFORE_ANOTHER = re.compile(r"(?<=[\r\n])\}(?=\s*[\r\n]\{)")
_CONFLICT_MARKER = re.compile(r"([<=>|])\1{6}( |$)")
_LOST_IN_A_CONFLICT = "another issue has its id: resolve the merge conflict to import both"
_MEMORY_SPELLINGS = Spellings(key=(), value=())
_SPELLINGS = Spellings(**FIELDS)


def read(file: File, diagnostics: Diagnostics) -> Backlog:
    items: list[ImportedItem] = []
    edges: list[beads_edges.Edge] = []
    deleted: list[str] = []
    top_level: set[str] = set()
    ids = UniqueIds(diagnostics)
    memories: dict[str, ImportedMemory] = {}
    for written, record in _latest_versions(file.text, memories, diagnostics):
        if record.word("status") == "tombstone":
            diagnostics.skip(record.where, "deleted in Beads (a tombstone)")
            deleted += filter(is_id, [written])
            continue
        with diagnostics.catching_bad_record():
            item_id = ids.assign(written, record)
            # Read the edges first, since any field still unread when the item is made becomes its
            # metadata.
            own_edges = beads_edges.read(item_id, written, record, diagnostics)
            corrections = beads_corrections.read(record)
            item = beads_items.read(item_id, record, own_edges, corrections, diagnostics)
            items.append(check_item(item))
            edges += own_edges
            if "is_top_level" in corrections:
                top_level.add(item_id)
    placed, dependencies = beads_links.link(items, edges, top_level, diagnostics)
    return Backlog(
        "beads",
        tuple(placed),
        tuple(diagnostics.with_renamed_blockers(dependencies)),
        deleted_ids=tuple(deleted),
        memories=tuple(memories.values()),
    )


def recognises(file: File) -> bool:
    """Whether any line looks like an issue. A damaged file then gets an error that says why."""
    content = file.text
    if any(_looks_like_an_issue(*line) for line in json_text.lines(content)):
        return True
    try:
        listed = _issue_list(content)
    except UnreadableFile:
        return True
    return any(isinstance(entry, dict) and "title" in entry for entry in listed or ())


def _latest_versions(
    content: str, memories: dict[str, ImportedMemory], diagnostics: Diagnostics
) -> Iterator[tuple[str, Record]]:
    """Yield the latest version of each issue, with the id that the file gives it.

    It puts the memories that it meets in `memories`, by key.
    """
    latest, conflict = LatestVersions("updated_at", _is_same, diagnostics), None
    listed = _issue_list(content)
    lines = json_text.lines(content)
    for where, entry in lines if listed is None else _numbered(listed, diagnostics):
        with diagnostics.catching_bad_record():
            if listed is None and _CONFLICT_MARKER.match(entry):
                conflict = _LOST_IN_A_CONFLICT
                raise BadRecord(where, "a merge conflict marker")
            record = _record(where, json_text.parse_line(where, entry) if listed is None else entry)
            if record.value("_schema") and not record.value("title"):
                continue  # The header of an export.
            if (kind := record.word("_type") or "issue") == "memory":
                _take_memory(
                    _MEMORY_SPELLINGS.record(where, record.unread()), memories, diagnostics
                )
                continue
            if kind != "issue":
                diagnostics.skip(where, f"not an issue, but of the type {kind}")
                continue
            # Check these now, while a fault can still be reported for this line.
            record.word("status")
            record.time("created_at")
            latest.add(beads_items.id_of(record), record, conflict=conflict)
    return latest.records()


def _take_memory(
    record: Record, memories: dict[str, ImportedMemory], diagnostics: Diagnostics
) -> None:
    key, body = (record.text("key") or "").strip(), record.prose("value") or ""
    if not 0 < len(key) <= NAME_LENGTH:
        raise record.invalid("key", f"a text of 1 to {NAME_LENGTH} characters")
    if not body.strip():
        diagnostics.skip(record.where, "an empty memory")
        return
    if key in memories and memories[key].body != body:
        diagnostics.skip(memories[key].where, "a later memory has its key")
    memories[key] = ImportedMemory(record.where, key, body)


def _is_same(first: Record, second: Record) -> bool:
    """Whether two records with one id are versions of one issue.

    Sharing a title or a creation time is enough: an edit may change the title, and old versions of
    Beads reset the time.
    """
    if "tombstone" in (first.word("status"), second.word("status")):
        return True
    one, other = first.time("created_at"), second.time("created_at")
    return have_same_title(first, second) or (one is not None and one == other)


def _issue_list(content: str) -> list[Any] | None:
    """Return the issues of a file that is one JSON document, or None if it has one on each line."""
    if _INDENTED_OBJECT.match(content) and _END_BEFORE_ANOTHER.search(content):  # As `jq .` prints.
        content = f"[{_END_BEFORE_ANOTHER.sub('},', content)}\n]"
    try:
        document = json_text.plain(json_text.parse(content))
    except UnreadableFile:
        if _OPENING_OF_A_LIST.match(content):
            raise
        return None
    if isinstance(document, dict) and "title" not in document:
        document = next((document[key] for key in LIST_KEYS if key in document), None)
    elif isinstance(document, dict) and len(list(json_text.lines(content))) == 1:
        return None
    if isinstance(document, dict):
        return [document]
    return document if isinstance(document, list) else None


def _numbered(listed: list[Any], diagnostics: Diagnostics) -> list[tuple[str, Any]]:
    partial = "a listing may leave out issues and comments, which `bd export -o FILE` writes"
    diagnostics.warn("issue 1", partial)
    return [(f"issue {number}", entry) for number, entry in enumerate(listed, start=1)]


def _record(where: str, fields: Any) -> Record:
    if not isinstance(fields, dict):
        raise BadRecord(where, "not a JSON object")
    return _SPELLINGS.record(where, fields)


def _looks_like_an_issue(where: str, line: str) -> bool:
    try:
        return bool(
            _OPENING.match(line) or _record(where, json_text.parse_line(where, line)).value("title")
        )
    except BadRecord:
        return False
