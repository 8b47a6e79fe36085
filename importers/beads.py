"""Beads JSONL: which lines count. `beads_items` and `beads_edges` say what they mean."""

import json
import re

from workseal.importers import beads_edges, beads_items, text
from workseal.importers.checks import check_item
from workseal.importers.errors import BadRecord
from workseal.importers.files import File
from workseal.importers.reading import Omissions
from workseal.importers.records import Record
from workseal.importers.versions import Latest
from workseal.rules.backlog import Backlog, ImportedItem

_OPENING = re.compile(r'\{\s*"(id|title|_type)"\s*:')
_CONFLICT_MARKER = re.compile(r"([<=>|])\1{6}( |$)")


def recognises(data: bytes) -> bool:
    """One likely line is enough, so that a damaged file gets an error that names the damage."""
    return any(_looks_like_an_issue(*line) for line in text.lines(text.decode(data)))


def read(file: File, omissions: Omissions) -> Backlog:
    items: list[ImportedItem] = []
    edges: list[beads_edges.Edge] = []
    for item_id, record in _latest_versions(file.data, omissions).items():
        if record.word("status") == "tombstone":
            omissions.skip(record.where, "deleted in Beads (a tombstone)")
            continue
        with omissions.if_bad():
            # Edges first: whatever has not been read when the item is made becomes its metadata.
            own_edges = beads_edges.read(item_id, record, omissions)
            items.append(check_item(beads_items.read(item_id, record, omissions)))
            edges += own_edges
    placed, dependencies = beads_edges.link(items, edges, omissions)
    return Backlog("beads", tuple(placed), tuple(dependencies))


def _latest_versions(data: bytes, omissions: Omissions) -> dict[str, Record]:
    latest = Latest("updated_at", omissions)
    for where, line in text.lines(text.decode(data)):
        with omissions.if_bad():
            record = _parse(where, line)
            if (kind := record.word("_type") or "issue") != "issue":
                omissions.skip(where, f"not an issue, but of the type {kind}")
                continue
            record.word("status")  # Checked now, while a fault can still be blamed on its line.
            latest.offer(beads_items.id_of(record), record)
    return latest.records


def _parse(where: str, line: str) -> Record:
    if _CONFLICT_MARKER.match(line):
        raise BadRecord(where, "a merge conflict marker")
    if text.has_undecoded_bytes(line):
        raise BadRecord(where, "not valid UTF-8; save the file in that encoding")
    try:
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        raise BadRecord(where, f"not valid JSON ({error.msg}: column {error.colno})") from None
    except (ValueError, RecursionError):
        raise BadRecord(where, "JSON nested too deeply, or a number too long, to read") from None
    if not isinstance(fields, dict):
        raise BadRecord(where, "not a JSON object")
    return Record(where, fields)


def _looks_like_an_issue(where: str, line: str) -> bool:
    try:
        return bool(_OPENING.match(line) or _parse(where, line).value("title"))
    except BadRecord:
        return False
