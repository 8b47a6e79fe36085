"""Checks the names in a filter, so that a misspelt one is refused and never reads as "none"."""

from collections.abc import Sequence

from workseal.graph.read import lookups
from workseal.refusals import Obstacle, Refusal, invalid, not_found
from workseal.rules import events
from workseal.rules.events import EventKind
from workseal.rules.trust.actors import Actor
from workseal.rules.work import deletion
from workseal.schema.readers import Reader


async def require_item(reader: Reader, item_id: str | None) -> None:
    """Refuse an unknown item. A withheld one passes, since what lies below it may be shown."""
    if item_id is not None and await reader.find(lookups.ITEM, item_id) is None:
        raise Refusal(await why_missing(reader, item_id))


async def require_shown_item(reader: Reader, item_id: str) -> None:
    """As `require_item`, but a withheld item is refused too."""
    await require_item(reader, item_id)
    await reader.item(item_id)


async def require_logged_item(reader: Reader, item_id: str | None) -> None:
    """As `require_item`, but a deleted item passes too, unless the caller has a scope."""
    if reader.view.caller.scope is not None:
        await require_item(reader, item_id)
    elif item_id is not None and not await reader.shown(lookups.IS_LOGGED, item_id):
        raise Refusal(not_found("item", item_id))


async def why_missing(reader: Reader, item_id: str) -> Obstacle:
    actor, deleted = reader.view.caller.actor, await reader.shown(lookups.DELETION, item_id)
    if deleted and deletion.may_learn_of(actor, deleted):
        by = await reader.shown(lookups.ACTOR, deleted.attribution.actor_id)
        return deletion.was_deleted(item_id, deleted, by)
    return not_found("item", item_id)


async def actor_called(reader: Reader, id_or_name: str) -> Actor:
    if actor := await reader.shown(lookups.ACTOR, id_or_name):
        return actor
    raise Refusal(not_found("actor", id_or_name))


async def actor_id_of(reader: Reader, id_or_name: str | None) -> str | None:
    return None if id_or_name is None else (await actor_called(reader, id_or_name)).id


def require_kinds(kinds: Sequence[str] | None) -> None:
    for kind in kinds or ():
        if kind not in tuple(EventKind) and not kind.startswith(events.IMPORTED):
            near = events.kinds_about(kind.partition(".")[0])
            remedy = f"Use one of {', '.join(near or EventKind)}."
            raise Refusal(
                invalid("kinds", f"has {kind[:100]!r}, which is no kind of event", remedy)
            )
