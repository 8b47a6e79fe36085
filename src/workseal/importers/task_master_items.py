"""A Task Master task or subtask as an item with its notes."""

import re
from typing import Any

from workseal.importers import json_text
from workseal.importers.reading import Diagnostics
from workseal.importers.records import Record
from workseal.rules.imports.backlog import ImportedItem
from workseal.rules.work.roles import ACTIVE, Outcome, Role

_ROLES = {
    "pending": Role.QUEUE,
    "in-progress": Role.WORK,
    "review": Role.REVIEW,
    "blocked": Role.BLOCKED,
    "deferred": Role.BLOCKED,
    "done": Role.TERMINAL,
    "completed": Role.TERMINAL,
    "cancelled": Role.TERMINAL,
    "canceled": Role.TERMINAL,
}
_PRIORITIES = {"critical": 0, "high": 1, "medium": 2, "low": 3}
_COMPLEXITY = re.compile(r"(10|[1-9])(\.0+)?")
_NOTE_FIELDS = ("details", "testStrategy", "acceptanceCriteria", "notes")
# A subtask's parent is the task that contains it. These fields are often stale, or the text
# "undefined".
_PARENT_FIELDS = ("parentId", "parentTaskId")


def read(
    item_id: str,
    record: Record,
    parent: ImportedItem | None,
    tags: tuple[str, ...],
    diagnostics: Diagnostics,
) -> ImportedItem:
    title = record.required_text("title")
    status = re.sub(r"[\s_]+", "-", record.word("status") or "pending")
    if status not in _ROLES:
        diagnostics.warn(record.where, f"tasks with the unknown status {status!r} come in paused")
    role = _ROLES.get(status, Role.BLOCKED)
    is_stranded = parent is not None and parent.role is Role.TERMINAL and role in ACTIVE
    if is_stranded:  # Task Master never offers it, and so nobody should claim it here.
        diagnostics.skip(record.where, "its status: under a finished task, it comes in paused")
    outcome = Outcome.CANCELLED if status in ("cancelled", "canceled") else Outcome.DONE
    kept: dict[str, Any] = {"status": status} if is_stranded or role is Role.BLOCKED else {}

    priority = record.word("priority")
    if priority and priority not in _PRIORITIES:
        diagnostics.warn(record.where, f"the unknown priority {priority!r} is kept as metadata")
        kept["priority"] = record.value("priority")
    complexity = _COMPLEXITY.fullmatch(str(record.value("complexity")).strip())
    if complexity is None and record.value("complexity") is not None:
        kept["complexity"] = record.value("complexity")  # Some files have a word, or a report.

    return ImportedItem(
        where=record.where,
        id=item_id,
        title=title,
        description=record.prose("description"),
        priority=_PRIORITIES.get(priority or "", parent.priority if parent else 2),
        complexity=int(complexity[1]) if complexity else None,
        tags=tuple(dict.fromkeys(tag for tag in (*record.texts("tags"), *tags) if tag.strip())),
        role=Role.BLOCKED if is_stranded else role,
        paused_from=role if is_stranded else None,
        outcome=outcome if role is Role.TERMINAL else None,
        parent_id=parent.id if parent else None,
        created_at=record.time("createdAt"),
        updated_at=record.time("updatedAt"),
        finished_at=record.time("completedAt") if role is Role.TERMINAL else None,
        notes=tuple(record.notes(_NOTE_FIELDS)),
        # Last, since it takes every field that is still unread.
        metadata=_metadata(record, kept, _PARENT_FIELDS if parent else (), diagnostics),
    )


def _metadata(
    record: Record, kept: dict[str, Any], dropped: tuple[str, ...], diagnostics: Diagnostics
) -> Any:
    rest = {name: value for name, value in record.unread().items() if name not in dropped}
    diagnostics.metadata_fields.update(rest.keys() - {"metadata"})
    return json_text.plain(dict(sorted((rest | kept).items()))) or None
