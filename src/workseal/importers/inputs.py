"""Prepares a backlog for the `importItems` mutation."""

from dataclasses import fields, is_dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

from pydantic.alias_generators import to_camel

from workseal.rules.imports.backlog import Backlog

_IRREGULAR_NAMES = {"from_id": "from", "to_id": "to"}


def import_input(backlog: Backlog, *, under: str | None = None) -> dict[str, Any]:
    """Return the backlog as the API's `ImportInput`."""
    # These lists are there even when empty, so that a caller can count on them.
    given: dict[str, Any] = {"items": [], "dependencies": [], "events": [], "plans": []}
    return given | _as_input(backlog) | ({} if under is None else {"under": under})


def with_prefix(backlog: Backlog, prefix: str) -> Backlog:
    """Put a prefix before every id, slug and memory's key, even ids that the file only refers to.

    Two projects with the same ids can then share a workspace.
    """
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
        memories=tuple(replace(each, key=prefix + each.key) for each in backlog.memories),
        deleted_ids=tuple(prefix + item_id for item_id in backlog.deleted_ids),
    )


def _as_input(record: Any) -> dict[str, Any]:
    """Return a dataclass's fields under the API's names, without those that are None or empty."""
    values = ((_api_name(field.name), getattr(record, field.name)) for field in fields(record))
    return {name: _as_json(value) for name, value in values if value not in (None, ())}


def _as_json(value: Any) -> Any:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, tuple) and is_dataclass(value[0]):
        return [_as_input(record) for record in value]
    return value


@cache
def _api_name(name: str) -> str:
    return _IRREGULAR_NAMES.get(name) or to_camel(name)
