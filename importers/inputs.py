"""A backlog as the API's `ImportInput`."""

from datetime import datetime
from typing import Any

from workseal.rules.backlog import Backlog, ImportedDependency, ImportedItem, ImportedNote


def import_input(backlog: Backlog, *, under: str | None = None) -> dict[str, Any]:
    return _present(
        origin=backlog.origin,
        under=under,
        items=[_item(item) for item in backlog.items],
        dependencies=[_dependency(dependency) for dependency in backlog.dependencies],
    )


def _item(item: ImportedItem) -> dict[str, Any]:
    return _present(
        where=item.where,
        id=item.id,
        title=item.title,
        description=item.description,
        type=item.type,
        priority=item.priority,
        tags=item.tags or None,
        metadata=item.metadata,
        role=item.role,
        outcome=item.outcome,
        parentId=item.parent_id,
        notBefore=item.not_before,
        createdAt=item.created_at,
        updatedAt=item.updated_at,
        finishedAt=item.finished_at,
        notes=[_note(note) for note in item.notes] or None,
    )


def _note(note: ImportedNote) -> dict[str, Any]:
    return _present(
        body=note.body, key=note.key, claimedName=note.claimed_name, createdAt=note.created_at
    )


def _dependency(edge: ImportedDependency) -> dict[str, Any]:
    ends = {"from": edge.from_id, "to": edge.to_id}
    return _present(where=edge.where, kind=edge.kind, unblockAt=edge.unblock_at, **ends)


def _present(**fields: Any) -> dict[str, Any]:
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in fields.items()
        if value is not None
    }
