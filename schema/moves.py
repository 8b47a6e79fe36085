"""Moves between roles, and what stands in their way."""

from dataclasses import dataclass
from functools import partial

from strawberry import ID

from workseal.graph import advice
from workseal.rules import events, items, refusals
from workseal.rules.roles import Trigger
from workseal.schema import refs
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, output


@output
class Obstacle:
    """One reason for a refusal. Errors carry the same four fields in `extensions.obstacles`."""

    code: str = doc("Such as BLOCKED or NOTES_MISSING.")
    message: str = doc("What is wrong.")
    remedy: str = doc("What to do next.")
    ids: list[ID] = doc("The items, actors or note keys that it is about.")


@dataclass(frozen=True, slots=True)
class Advanced:
    item: items.Item
    event: events.Event
    unblocked: list[items.Item]


@output
class Advance:
    """A move that was made."""

    item: refs.Item = doc("The item after the move.")
    event: refs.Event = doc("The move's item.advanced event.")
    unblocked: list[refs.Item] = doc("The other items that it made ready.")


@field(list[Obstacle])
async def obstacles(
    root: items.Item, info: Info, trigger: Trigger | None = Trigger.START
) -> list[refusals.Obstacle]:
    """Why this trigger would be refused for the caller now; empty when it would pass."""
    trigger = trigger or Trigger.START
    read = partial(advice.obstacles, reader(info).view, trigger)
    return await reader(info).batched(trigger, read, root.id)
