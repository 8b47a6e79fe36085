"""A Beads issue as an item with its notes."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workseal.importers import beads_corrections
from workseal.importers.beads_edges import BLOCKING, Edge
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record
from workseal.rules.imports.backlog import ImportedItem, ImportedNote
from workseal.rules.work.items import check_links
from workseal.rules.work.roles import Outcome, Role
from workseal.text.beads import (
    NOT_WORK_FLAGS,
    NOT_WORK_TYPES,
    NOTE_FIELDS,
    REPLACING,
    ROLES,
    role_of,
    says_dropped,
)

_PLAIN_STATUSES = ("open", "in_progress", "closed")  # These add nothing to the role.
_PRIORITY = re.compile(r"p?([0-4])(\.0+)?")
_PRIORITY_WORDS = {"critical": 0, "high": 1, "medium": 2, "low": 3, "backlog": 4}


def id_of(record: Record) -> str:
    """Return an issue's id. If it has none, derive one that is the same on every import."""
    if given := (record.text("id") or "").strip():
        return given
    content = [record.text("title"), record.prose("description"), str(record.time("created_at"))]
    return "bd-" + hashlib.sha256(json.dumps(content).encode()).hexdigest()[:10]


def read(
    item_id: str,
    record: Record,
    edges: list[Edge],
    corrections: frozenset[str],
    diagnostics: Diagnostics,
) -> ImportedItem:
    """Turn an issue into an item. `edges` are those that the issue names."""
    title = record.required_text("title")
    status = re.sub(r"[\s-]+", "_", record.word("status") or "open")
    if status not in ROLES:
        diagnostics.warn(record.where, f"items with the unknown status {status!r} come in paused")
    flags = [name for name in NOT_WORK_FLAGS if record.flag(name)]
    seems_work = not flags and record.word("issue_type") not in NOT_WORK_TYPES
    role = _role(record, status, is_work=seems_work or "is_work" in corrections)
    created_at, updated_at = record.time("created_at"), record.time("updated_at")
    finished = role is Role.TERMINAL
    own_edges = [edge for edge in edges if edge.issue == item_id]
    was_replaced = "is_done" not in corrections and any(e.type in REPLACING for e in own_edges)
    item = ImportedItem(
        where=record.where,
        id=item_id,
        title=title,
        description=record.prose("description"),
        type=record.word("issue_type") or "task",
        priority=_priority(record),
        tags=tuple(dict.fromkeys(tag for tag in record.texts("labels") if tag.strip())),
        role=role,
        outcome=_outcome(record, status, was_replaced=was_replaced) if finished else None,
        not_before=record.time("defer_until"),
        created_at=created_at,
        updated_at=updated_at,
        finished_at=(record.time("closed_at") or updated_at or created_at) if finished else None,
        notes=(*record.notes(NOTE_FIELDS), *_comments(record, diagnostics)),
        # Last, since it takes every field that is still unread.
        metadata=_metadata(record, status, flags, diagnostics),
    )
    outside = (item.metadata or {}).get("external_ref")
    if isinstance(outside, str) and not check_links("", [outside]):
        item = replace(item, links=(outside,))
    reasons = [] if finished else list(_reasons_to_wait(record, own_edges))
    return diagnostics.pause(item, "; ".join(reasons)) if reasons else item


def _outcome(record: Record, status: str, *, was_replaced: bool) -> Outcome:
    """Infer whether an issue was done or dropped, since Beads closes both in the same way."""
    was_dropped = says_dropped(status) or says_dropped(record.prose("close_reason") or "")
    return Outcome.CANCELLED if was_replaced or was_dropped else Outcome.DONE


def _reasons_to_wait(record: Record, edges: list[Edge]) -> Iterator[str]:
    """Yield the conditions that no dependency can express, and that a person must judge.

    They are stored, and `client/beads_lines.py` reads the edges back from them, so keep the words.
    """
    for edge in edges:
        if edge.type == "conditional-blocks":
            yield f"it should run only if {edge.target} fails"
        elif edge.is_external_blocker:
            yield f"it waits for {edge.target}"
    names_some = record.value("dependencies") or any(edge.type in BLOCKING for edge in edges)
    if record.value("dependency_count") not in (None, 0, "0") and not names_some:
        yield "the file counts its dependencies, but doesn't name them"


def _role(record: Record, status: str, *, is_work: bool) -> Role:
    role = Role(role_of(status, has_date=record.time("defer_until") is not None))
    return role if is_work or role is Role.TERMINAL else Role.BLOCKED


def _priority(record: Record) -> int:
    value = record.value("priority")
    if value is None:
        return 0  # Beads leaves out a zero.
    word = str(value).strip().lower()
    if match := _PRIORITY.fullmatch(word):
        return int(match[1])
    if word in _PRIORITY_WORDS:
        return _PRIORITY_WORDS[word]
    raise record.invalid("priority", "from 0 to 4")


def _comments(record: Record, diagnostics: Diagnostics) -> Iterator[ImportedNote]:
    for comment in record.records("comments", bare="text"):
        body = comment.text("text") or comment.text("body") or comment.text("content")
        if body is None or not body.strip():
            diagnostics.skip(record.where, "a comment with no text")
            continue
        # Always with a name: a note without one would count as the importer's own word.
        author = (comment.text("author") or "").strip() or "unknown"
        yield ImportedNote(body, claimed_name=author, created_at=comment.time("created_at"))
        if comment.value("id") is not None:
            diagnostics.warn(record.where, "a comment's id is not kept")


def _metadata(
    record: Record, status: str, flags: list[str], diagnostics: Diagnostics
) -> dict[str, Any] | None:
    """Return the fields that an item has no place for, and those that explain its role."""
    kept = record.unread() | dict.fromkeys(flags, True)
    if status not in _PLAIN_STATUSES:
        kept["status"] = status
    own = beads_corrections.without(kept.pop("metadata", None))
    if isinstance(own, str):  # Some versions export this JSON inside a string.
        with suppress(ValueError, RecursionError):
            own = json.loads(own)
    if own not in (None, {}):
        kept["metadata"] = own
    diagnostics.metadata_fields.update(record.unread().keys() - {"metadata"})
    return dict(sorted(kept.items())) or None
