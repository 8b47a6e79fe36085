"""Creating and editing items."""

from collections.abc import Collection, Mapping
from dataclasses import fields as fields_of
from dataclasses import replace
from functools import cache
from typing import Any

from strawberry.utils.str_converters import to_camel_case

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want, want_all
from workseal.rules.events import Event
from workseal.rules.work.edits import AUTHORED
from workseal.rules.work.items import Item, ItemText

_LONG = frozenset(field.name for field in fields_of(ItemText))
_TEXT = _LONG | {"title", "add_metadata", "remove_metadata"}
_ID_BLOCK = 64
_camel_case = cache(to_camel_case)


async def fresh_ids(change: Change, count: int, reserved: Collection[str | None]) -> list[str]:
    """The next `w-N`, skipping any that are taken."""
    graph, ids = change.graph, list[str]()
    number = first = graph.workspace.next_item
    while len(ids) < count:
        # Whole blocks, so that the other commands of the batch find theirs already looked up.
        end = (number + max(count, number - first)) // _ID_BLOCK * _ID_BLOCK + _ID_BLOCK
        await graph.load(want_all(Fact.USED_ID, (f"w-{n}" for n in range(number, end))))
        while len(ids) < count and number < end:
            if not graph.used_ids.get(f"w-{number}") and f"w-{number}" not in reserved:
                ids.append(f"w-{number}")
            number += 1
    if count:
        graph.workspaces.put(graph.name, replace(graph.workspace, next_item=number))
    return ids


def create_item(change: Change, item_id: str, fields: Mapping[str, Any]) -> None:
    """`fields` may hold any field of an `Item` or its `ItemText`."""
    by = _log(change, "item.created", item_id, fields).attribution
    short, long = _split(fields)
    times = {"created_at": by.at, "updated_at": by.at, "queued_at": fields.get("created_at", by.at)}
    placed_by = by.actor_id if fields.get("parent_id") else None
    own: dict[str, Any] = {"attribution": by, "created_by": by.actor_id, "placed_by": placed_by}
    change.graph.add_item(Item(item_id, by.seq, **(times | own | short)))
    change.graph.texts.put(item_id, ItemText(**long))


async def differences(change: Change, item: Item, patch: Mapping[str, Any]) -> dict[str, Any]:
    """The part of a patch that would change something."""
    short, long = _split(patch)
    changes = {name: value for name, value in short.items() if getattr(item, name) != value}
    if long or "title" in changes:
        await change.graph.load(want(Fact.TEXT, item.id))
        text = change.graph.texts[item.id]
        # By repr, since in Python the JSON values true, 1 and 1.0 are all equal.
        changes |= {key: new for key, new in long.items() if repr(getattr(text, key)) != repr(new)}
    return changes


def update_item(
    change: Change, item: Item, changes: Mapping[str, Any], logged: Mapping[str, Any] | None = None
) -> None:
    """`logged` is how the log is to say it, if not as the changed fields' new values."""
    by = _log(change, "item.updated", item.id, logged or changes).attribution
    if not AUTHORED.isdisjoint(changes):
        item = item._replace(attribution=by)
    if "parent_id" in changes:
        item = item._replace(placed_by=by.actor_id)
    set_fields(change, item, changes)


def set_fields(change: Change, item: Item, changes: Mapping[str, Any]) -> None:
    """`changes` comes from `differences`, which has loaded the text if it is needed."""
    graph = change.graph
    short, long = _split(changes)
    graph.items.put(item.id, item._replace(**short, version=item.version + 1, updated_at=graph.now))
    if long or "title" in changes:  # The title is indexed for search along with the long text.
        graph.texts.put(item.id, replace(graph.texts[item.id], **long))


def put_back(change: Change, item_id: str, number: int, fields: Mapping[str, Any]) -> None:
    """Store an item that was deleted. `fields` are as for `create_item`."""
    short, long = _split(fields)
    times = {"updated_at": change.graph.now, "queued_at": fields["created_at"]}
    change.graph.items.put(item_id, Item(item_id, number, **times, **short))
    change.graph.texts.put(item_id, ItemText(**long))


def _split(fields: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    short = {name: value for name, value in fields.items() if name not in _LONG}
    short |= {name: tuple(short[name] or ()) for name in ("tags", "traits") if name in short}
    return short, {name: value for name, value in fields.items() if name in _LONG}


def _log(change: Change, kind: str, item_id: str, fields: Mapping[str, Any]) -> Event:
    facts: dict[str, Any] = {}
    text: dict[str, Any] = {}
    for name, value in fields.items():
        (text if name in _TEXT else facts)[_camel_case(name)] = value
    return change.log(kind, item_id, facts, text)
