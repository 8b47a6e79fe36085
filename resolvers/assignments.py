"""Giving items to agents, and handing them on."""

from collections import deque

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want, want_all
from workseal.graph.read import lookups
from workseal.refusals import invalid, require
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps import agents, filters
from workseal.resolvers.steps.assignments import assign
from workseal.resolvers.steps.claiming import first_claimable
from workseal.resolvers.steps.claims import end_claim
from workseal.resolvers.steps.notes import write_note
from workseal.rules import values
from workseal.rules.fleet import orchestration
from workseal.rules.fleet.agents import AT_WORK, AgentRole
from workseal.rules.trust.actors import Access
from workseal.rules.work import claims, items
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.items import holds, only_holder
from workseal.rules.work.obstacles import has_no_room
from workseal.schema.claims import Claim
from workseal.schema.connections import LARGEST_PAGE, PAGE_SIZE
from workseal.schema.context import Info
from workseal.schema.filters import ItemFilter
from workseal.schema.items import Item


@mutation(Item, Access.MAINTAIN)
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
    require(*orchestration.check_fields("", chosen))

    async def apply(change: Change) -> None:
        agent = await agents.agent_called(change, agent_id)
        await assign(change, item_id, agent, bool(mark_as_started), chosen)

    done = await write(info, apply, want(Fact.CHECKS, item_id) | agents.facts_for(agent_id))
    return await done.own_item(item_id)


@mutation(list[Claim], Access.MAINTAIN)
async def dispatch(
    info: Info, filter: ItemFilter | None = None, limit: int | None = PAGE_SIZE
) -> list[claims.Claim]:
    """Assign ready items, best first, to the available workers in turn, until either runs out."""
    most = PAGE_SIZE if limit is None else limit
    require(values.within("limit", most, 0, LARGEST_PAGE))
    wanted = filter.value() if filter else None

    async def apply(change: Change) -> list[int]:
        await filters.require_names(change, wanted)
        graph, made = change.graph, list[int]()
        workers = await agents.fleet(change, AgentRole.WORKER)
        turns = deque(worker for worker in workers if worker.session_status in AT_WORK)
        await graph.load(want_all(Fact.HOLDINGS, (worker.id for worker in turns)))
        while turns and len(made) < most:
            worker = turns.popleft()
            claimant = await graph.claimant_facts(graph.actors[worker.id])
            if has_no_room(claimant) or not claimant.actor.has(Access.WORK):
                continue
            if item := await first_claimable(change, claimant, wanted):
                made.append(await assign(change, item.id, worker, False, {}))
                turns.append(worker)
        return made

    done = await write(info, apply, want(Fact.FLEET, AgentRole.WORKER) | filters.facts_for(wanted))
    reader = done.reader()
    return [await done.record(lookups.CLAIM, seq, reader) for seq in done.result]


@mutation(Item, Access.WORK)
async def hand_off(info: Info, item_id: ID, message: str) -> items.Item:
    """Let go of an item, and leave a note for whoever takes it next, on the same branch. Handing
    off another's is for MAINTAIN."""
    require(
        values.long_text("message", message),
        None if message.strip() else invalid("message", "is blank", "Say where the work stands."),
    )

    async def apply(change: Change) -> None:
        item, actor, now = await change.item(item_id), change.actor, change.graph.now
        if not (item.claim and actor.has(Access.MAINTAIN)):
            require(only_holder(actor, item, now, "Handing off"))
        require(None if item.trusted else items.withheld(item_id))  # It can still be released.
        note = await write_note(change, item, None, message)
        end_claim(change, item_id, HoldEnd.RELEASED if holds(actor, item, now) else HoldEnd.FORCED)
        change.log("item.handed_off", item_id, {"noteId": note.id})

    done = await write(info, apply, want(Fact.ITEM, item_id))
    return await done.own_item(item_id)
