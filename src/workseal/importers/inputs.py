"""A backlog as the API's `ImportInput`."""

from datetime import datetime
from typing import Any

from workseal.rules.imports.backlog import (
    Backlog,
    ImportedDependency,
    ImportedEvent,
    ImportedItem,
    ImportedNote,
    ImportedPlan,
)


def import_input(backlog: Backlog, *, under: str | None = None) -> dict[str, Any]:
    return _present(
        origin=backlog.origin,
        under=under,
        items=[_item(item) for item in backlog.items],
        dependencies=[_dependency(dependency) for dependency in backlog.dependencies],
        events=[_event(event) for event in backlog.events],
        plans=[_plan(plan) for plan in backlog.plans],
        config=backlog.config,
        deletedIds=backlog.deleted_ids or None,
    )


def _item(item: ImportedItem) -> dict[str, Any]:
    return _present(
        where=item.where,
        id=item.id,
        title=item.title,
        summary=item.summary,
        description=item.description,
        type=item.type,
        priority=item.priority,
        complexity=item.complexity,
        traits=item.traits or None,
        tags=item.tags or None,
        metadata=item.metadata,
        role=item.role,
        outcome=item.outcome,
        statusLabel=item.status_label,
        pausedFrom=item.paused_from,
        parentId=item.parent_id,
        notBefore=item.not_before,
        createdAt=item.created_at,
        updatedAt=item.updated_at,
        finishedAt=item.finished_at,
        notes=[_note(note) for note in item.notes] or None,
    )


def _note(note: ImportedNote) -> dict[str, Any]:
    return _present(
        body=note.body,
        key=note.key,
        claimedName=note.claimed_name,
        createdAt=note.created_at,
        remark=note.remark,
    )


def _dependency(edge: ImportedDependency) -> dict[str, Any]:
    ends = {"from": edge.from_id, "to": edge.to_id}
    return _present(where=edge.where, kind=edge.kind, unblockAt=edge.unblock_at, **ends)


def _event(event: ImportedEvent) -> dict[str, Any]:
    return _present(
        where=event.where,
        kind=event.kind,
        itemId=event.item_id,
        detail=event.detail,
        claimedName=event.claimed_name,
        remark=event.remark,
    )


def _plan(plan: ImportedPlan) -> dict[str, Any]:
    return _present(
        where=plan.where, slug=plan.slug, markdown=plan.markdown, adoptedBy=plan.adopted_by
    )


def _present(**fields: Any) -> dict[str, Any]:
    return {
        name: value.isoformat() if isinstance(value, datetime) else value
        for name, value in fields.items()
        if value is not None
    }
