"""The steps that store a new item or an edit, which several commands share."""

from collections.abc import Mapping
from dataclasses import fields as fields_of
from dataclasses import replace
from functools import cache
from typing import Any

from pydantic.alias_generators import to_camel

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, want
from workseal.engine.working_set import WorkingSet
from workseal.rules.events import Event, EventKind
from workseal.rules.work.edits import AUTHORED
from workseal.rules.work.items import EDITABLE, Item, ItemText

_LISTS = ("tags", "traits", "paths")
_LONG = frozenset(field.name for field in fields_of(ItemText))
_TEXT = _LONG | {"title", "add_metadata", "remove_metadata", "add_links", "remove_links"}
_TEXT |= {"paths", "add_paths", "remove_paths"}

_INDEXED = frozenset({"title", "tags"})  # Indexed for search along with the long text.

_logged_name = cache(to_camel)


def create_item(change: Change, item_id: str, fields: Mapping[str, Any]) -> None:
    """`fields` may hold any field of an `Item` or its `ItemText`."""
    by = _log(change, EventKind.ITEM_CREATED, item_id, fields).attribution
    short, long = _split(fields)
    times = {"created_at": by.at, "updated_at": by.at, "queued_at": fields.get("created_at", by.at)}
    placed_by = by.actor_id if fields.get("parent_id") else None
    own: dict[str, Any] = {"attribution": by, "created_by": by.actor_id, "placed_by": placed_by}
    change.state.add_item(Item(item_id, by.seq, **(times | own | short)))
    change.state.texts.put(item_id, ItemText(**long))


async def differences(state: WorkingSet, item: Item, patch: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a patch that would change something."""
    short, long = _split(patch)
    changes = {name: value for name, value in short.items() if getattr(item, name) != value}
    if long or not _INDEXED.isdisjoint(changes):
        await state.load(want(Load.TEXT, item.id))
        text = state.texts[item.id]
        # By repr, since in Python the JSON values true, 1 and 1.0 are all equal.
        changes |= {key: new for key, new in long.items() if repr(getattr(text, key)) != repr(new)}
    return changes


def update_item(
    change: Change, item: Item, changes: Mapping[str, Any], logged: Mapping[str, Any] | None = None
) -> None:
    """Log an edit and store it. The event holds `logged`, or by default the changes themselves."""
    if unknown := changes.keys() - EDITABLE.keys() - {"parent_id"}:
        raise TypeError(f"Add {unknown} to EDITABLE, or a withdrawal could not undo this edit.")
    by = _log(change, EventKind.ITEM_UPDATED, item.id, logged or changes).attribution
    if not AUTHORED.isdisjoint(changes):
        item = item._replace(attribution=by)
    if "parent_id" in changes:
        item = item._replace(placed_by=by.actor_id)
    set_fields(change.state, item, changes)


def set_fields(state: WorkingSet, item: Item, changes: Mapping[str, Any]) -> None:
    """`changes` comes from `differences`, which has loaded the text if it is needed."""
    short, long = _split(changes)
    state.items.put(item.id, item._replace(**short, version=item.version + 1, updated_at=state.now))
    if long or not _INDEXED.isdisjoint(changes):
        state.texts.put(item.id, replace(state.texts[item.id], **long))


def put_back(state: WorkingSet, item_id: str, number: int, fields: Mapping[str, Any]) -> None:
    """Store an item that was deleted. `fields` are as for `create_item`."""
    short, long = _split(fields)
    times = {"updated_at": state.now, "queued_at": fields["created_at"]}
    state.items.put(item_id, Item(item_id, number, **times, **short))
    state.texts.put(item_id, ItemText(**long))


def _split(fields: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The fields of the `Item`, and those of its `ItemText`."""
    short = {name: value for name, value in fields.items() if name not in _LONG}
    short |= {name: tuple(short[name] or ()) for name in _LISTS if name in short}
    long = {name: value for name, value in fields.items() if name in _LONG}
    return short, long | ({"links": tuple(long["links"] or ())} if "links" in long else {})


def _log(change: Change, kind: EventKind, item_id: str, fields: Mapping[str, Any]) -> Event:
    facts: dict[str, Any] = {}
    text: dict[str, Any] = {}
    for name, value in fields.items():
        (text if name in _TEXT else facts)[_logged_name(name)] = value
    return change.log(kind, item_id, facts, text)
