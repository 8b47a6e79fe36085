"""Who may change what. Whatever loosens a gate needs MAINTAIN."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from workseal.refusals import Code, Obstacle
from workseal.rules.config.model import Config
from workseal.rules.trust.actors import Access, Actor, needs
from workseal.rules.work.items import Item, holds

# The fields that an item's attribution vouches for.
AUTHORED = frozenset({"title", "summary", "description"})


def edit_obstacles(
    item: Item, changes: Mapping[str, Any], editor: Actor, config: Config, now: datetime
) -> list[Obstacle | None]:
    """`changes` holds only the fields whose value differs."""
    rewrites = not AUTHORED.isdisjoint(changes)
    is_own = item.created_by in editor.acts_as or holds(editor, item, now)
    guarded = {
        "Editing the text of another's item": rewrites and item.created_by not in editor.acts_as,
        "Changing the paths of another's item": "paths" in changes and not is_own,
        "Moving an item": "parent_id" in changes,
        "Changing an item's type": "type" in changes,
        "Changing an item's traits": "traits" in changes,
        "Bringing notBefore forward": _brings_forward(item, changes, now),
        "A tag edit that changes the item's schema": _changes_schema(item, changes, config),
    }
    return [
        _stays_unverified(item) if rewrites else None,
        *(needs(editor, Access.MAINTAIN, doing, item.id) for doing, so in guarded.items() if so),
    ]


def undoing_obstacles(
    item: Item, restored: Item, actor: Actor, config: Config, now: datetime
) -> list[Obstacle | None]:
    """Undoing an edit can loosen a gate just as making one can."""
    gating = {name: getattr(restored, name) for name in ("type", "traits", "tags", "not_before")}
    changes = {name: value for name, value in gating.items() if value != getattr(item, name)}
    return edit_obstacles(item, changes, actor, config, now)


def _brings_forward(item: Item, changes: Mapping[str, Any], now: datetime) -> bool:
    if "not_before" not in changes or item.not_before is None or item.not_before <= now:
        return False
    return changes["not_before"] is None or changes["not_before"] < item.not_before


def _changes_schema(item: Item, changes: Mapping[str, Any], config: Config) -> bool:
    after = config.schema_name(item.type, changes.get("tags", item.tags))
    return after != config.schema_name(item.type, item.tags)


def _stays_unverified(item: Item) -> Obstacle | None:
    """Editing an unverified item would put a verified name on text that is partly a stranger's."""
    if item.trusted:
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{item.id} is not verified, and can't be edited into a verified item.",
        remedy="Create a new item in your own words.",
        ids=(item.id,),
    )
