"""Beads JSONL: which lines count. `beads_items` and `beads_edges` say what they mean."""

import json
import re
from dataclasses import dataclass
from datetime import UTC, datetime

from workseal.importers import beads_edges, beads_items, text
from workseal.importers.checks import check_item
from workseal.importers.errors import BadRecord
from workseal.importers.reading import Omissions
from workseal.importers.records import Record
from workseal.rules.backlog import ImportedDependency, ImportedItem

_OPENING = re.compile(r'\{\s*"(id|title|_type)"\s*:')
_CONFLICT_MARKER = re.compile(r"([<=>|])\1{6}( |$)")
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class _Version:
    record: Record
    updated_at: datetime | None


def recognises(data: bytes) -> bool:
    """One likely line is enough, so that a damaged file gets an error that names the damage."""
    return any(_looks_like_an_issue(*line) for line in text.lines(text.decode(data)))


def read(data: bytes, omissions: Omissions) -> tuple[list[ImportedItem], list[ImportedDependency]]:
    items: list[ImportedItem] = []
    edges: list[beads_edges.Edge] = []
    for item_id, version in _latest_versions(data, omissions).items():
        record = version.record
        if record.word("status") == "tombstone":
            omissions.skip(record.where, "deleted in Beads (a tombstone)")
            continue
        with omissions.if_bad():
            # Edges first: whatever has not been read when the item is made becomes its metadata.
            own_edges = beads_edges.read(item_id, record)
            item = beads_items.read(item_id, record, omissions)
            check_item(item)
            items.append(item)
            edges += own_edges
    return beads_edges.link(items, edges, omissions)


def _latest_versions(data: bytes, omissions: Omissions) -> dict[str, _Version]:
    """By id. A merge can leave several: the latest `updated_at` wins, then the later line."""
    latest: dict[str, _Version] = {}
    for where, line in text.lines(text.decode(data)):
        with omissions.if_bad():
            record = _parse(where, line)
            if (kind := record.word("_type") or "issue") != "issue":
                omissions.skip(where, f"not an issue, but of the type {kind}")
                continue
            record.word("status")  # Checked now, while a fault can still be blamed on its line.
            item_id = beads_items.id_of(record)
            version = _Version(record, record.time("updated_at"))
            if earlier := latest.pop(item_id, None):
                loser, version = sorted((earlier, version), key=lambda v: v.updated_at or _LONG_AGO)
                omissions.skip(loser.record.where, "another line has a later version of this item")
            latest[item_id] = version
    return latest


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
