"""Giving items to agents, and handing them on."""

from strawberry import ID

from workseal.engine.fleet.assignments import AssignItem, Dispatch, HandOff
from workseal.graph.read import lookups
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import send
from workseal.rules.work import claims, items
from workseal.schema.claims import Claim
from workseal.schema.connections import PAGE_SIZE
from workseal.schema.context import Info
from workseal.schema.filters import ItemFilter
from workseal.schema.items import Item


@mutation(Item, AssignItem)
async def assign_item(
    info: Info,
    item_id: ID,
    agent_id: ID,
    mark_as_started: bool | None = False,
    session_id: str | None = None,
    branch: str | None = None,
    worktree: str | None = None,
) -> items.Item:
    """Claim an item for an agent, under the gates that its own claim would meet, and post to its
    channel. The item gets a branch and a worktree, or keeps them, and then needs a merge."""
    chosen = {"session_id": session_id, "branch": branch, "worktree": worktree}
    done = await send(info, AssignItem(item_id, agent_id, bool(mark_as_started), chosen))
    return await done.item_even_if_withheld(item_id)


@mutation(list[Claim], Dispatch)
async def dispatch(
    info: Info, filter: ItemFilter | None = None, limit: int | None = PAGE_SIZE
) -> list[claims.Claim]:
    """Assign ready items, best first, to the available workers in turn, until either runs out."""
    wanted = filter.value() if filter else None
    done = await send(info, Dispatch(wanted, PAGE_SIZE if limit is None else limit))
    return await done.records(lookups.CLAIM, done.result)


@mutation(Item, HandOff)
async def hand_off(info: Info, item_id: ID, message: str) -> items.Item:
    """Let go of an item, and leave a note for whoever takes it next, on the same branch. Handing
    off another's is for MAINTAIN."""
    return await (await send(info, HandOff(item_id, message))).item_even_if_withheld(item_id)
