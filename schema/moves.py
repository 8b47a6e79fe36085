"""Moves between roles, and what stands in their way."""

from dataclasses import dataclass
from functools import partial

from strawberry import ID

from workseal import refusals
from workseal.engine import preview
from workseal.graph.read import lookups
from workseal.graph.read.views import View
from workseal.rules import events
from workseal.rules.work import cascades, dependencies, items
from workseal.rules.work.roles import Trigger
from workseal.schema import refs
from workseal.schema.chosen import Chosen
from workseal.schema.connections import PAGE_SIZE
from workseal.schema.context import Info, reader
from workseal.schema.declare import doc, field, given, output
from workseal.schema.dependencies import Dependency
from workseal.schema.readers import Soon


@output
class Obstacle:
    """One reason for a refusal. Errors carry the same four fields in `extensions.obstacles`."""

    code: str = doc("Such as BLOCKED or NOTES_MISSING.")

    @field(refusals.Code)
    @staticmethod
    def error_code(root: refusals.Obstacle) -> refusals.Code:
        """The same code, as an enum."""
        return refusals.Code(root.code)

    message: str = doc("What is wrong.")
    remedy: str = doc("What to do next.")
    ids: list[ID] = doc("The items, actors or note keys that it is about.")


@dataclass(frozen=True, slots=True)
class Advanced:
    item: items.Item
    event: events.Event
    unblocked_ids: list[str]
    passed_on_keys: list[tuple[str, ...]]
    cascades: list[cascades.Cascade]


@output
class Cascade:
    """What a move did to an ancestor, or what stopped it."""

    @field(refs.Item)
    @staticmethod
    async def item(root: cascades.Cascade, info: Info) -> items.Item:
        """The ancestor, as it is now."""
        return await reader(info).item(root.item_id)

    @field(bool)
    @staticmethod
    def applied(root: cascades.Cascade) -> bool:
        """Whether it moved. If not, it is as it was, and the move below it still stands."""
        return not root.obstacles

    obstacles: list[Obstacle] = doc("Why it didn't move.")


@output
class Advance:
    """A move that was made."""

    item: refs.Item = doc("The item after the move.")
    event: refs.Event = doc("The move's item.advanced event.")

    @field(list[refs.Item])
    @staticmethod
    def unblocked(root: Advanced, info: Info) -> Soon[list[items.Item]]:
        """The other items that it made ready, but for those in a tree of over 10,000."""
        return reader(info).all_at_once(lookups.ITEM, root.unblocked_ids)

    @field(list[Dependency])
    @staticmethod
    def passed_on(root: Advanced, info: Info) -> Soon[list[dependencies.Dependency]]:
        """When a duplicate or a superseded item is cancelled, the new dependencies by which what
        waited for it now waits for the unfinished item that has its work."""
        return reader(info).all_at_once(lookups.DEPENDENCY, root.passed_on_keys)

    cascades: list[Cascade] = doc("What it did, or couldn't do, to the items above, nearest first.")


@given
class MoveInput:
    """One move of a batch."""

    id: ID = doc("The item to move.")
    trigger: Trigger = doc("The move.")
    summary: str | None = doc("A line for the log.", default=None)


@field(list[Obstacle])
async def obstacles(
    root: items.Item, info: Info, trigger: Trigger | None = Trigger.START
) -> list[refusals.Obstacle]:
    """Why this trigger would be refused for the caller now; empty when it would pass."""
    by, trigger = reader(info), trigger or Trigger.START
    return await by.batched(trigger, partial(_obstacles, by.view, trigger), root.id)


async def _obstacles(view: View, trigger: Trigger, ids: list[str]) -> list[list[refusals.Obstacle]]:
    return await preview.obstacles(view.working_set(), view.caller, trigger, ids)


@field(refs.ItemConnection)
async def would_free(
    root: items.Item, info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Chosen:
    """The items that would become ready if it were completed now, along with whatever is unfinished
    below it. Ancestors follow as their own gates allow, and what they free counts too. In the order
    made."""
    by = reader(info)
    freed = await by.batched(_freed, partial(_freed, by.view), root.id)
    shown = await by.all_shown(lookups.ITEM, freed)
    return Chosen(by, "freed", sorted((item.number, item.id) for item in shown), first, after)


async def _freed(view: View, ids: list[str]) -> list[list[str] | refusals.Refusal]:
    return await preview.freed_by(view.working_set(), view.caller.actor, ids)
