"""Renaming a file's ids, so that two projects with the same ids can share a workspace."""

from dataclasses import replace

from workseal.rules.imports.backlog import Backlog


def with_prefix(backlog: Backlog, prefix: str) -> Backlog:
    """Every id and slug gets it, including those that the file names but doesn't hold."""
    items = (
        replace(item, id=prefix + item.id, parent_id=item.parent_id and prefix + item.parent_id)
        for item in backlog.items
    )
    dependencies = (
        replace(edge, from_id=prefix + edge.from_id, to_id=prefix + edge.to_id)
        for edge in backlog.dependencies
    )
    events = (replace(event, item_id=prefix + event.item_id) for event in backlog.events)
    plans = (
        replace(
            plan, slug=prefix + plan.slug, adopted_by=plan.adopted_by and prefix + plan.adopted_by
        )
        for plan in backlog.plans
    )
    return replace(
        backlog,
        items=tuple(items),
        dependencies=tuple(dependencies),
        events=tuple(events),
        plans=tuple(plans),
        deleted_ids=tuple(prefix + item_id for item_id in backlog.deleted_ids),
    )
