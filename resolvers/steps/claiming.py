"""Picking an item, claiming it and getting to work on it, for oneself or for an assignee."""

from workseal.graph.change import Change
from workseal.graph.write.batch import Offer
from workseal.refusals import require
from workseal.resolvers.steps import advancing
from workseal.resolvers.steps.claims import take_claim
from workseal.rules.work.evaluator import awaits_merge, claim_obstacles
from workseal.rules.work.items import Item, ItemFilter
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import ActorFacts


async def first_claimable(
    change: Change, claimant: ActorFacts, wanted: ItemFilter | None
) -> Item | None:
    async for item in change.graph.offered(Offer(wanted, claimant.actor.confined_to)):
        facts = await change.graph.item_facts(item.id)
        is_free = not (claim_obstacles(facts, claimant, starts=True) or awaits_merge(facts))
        if is_free and change.sees(item):
            return item
    return None


async def claim_if_free(change: Change, item_id: str, ttl_seconds: int | None, start: bool) -> int:
    facts = await change.graph.item_facts((await change.item(item_id)).id)
    claimant = await change.graph.claimant_facts(change.worker)
    require(*claim_obstacles(facts, claimant, starts=start))
    return await claim(change, item_id, ttl_seconds, start)


async def claim(change: Change, item_id: str, ttl_seconds: int | None, start: bool) -> int:
    """The evaluator has allowed it. Gives the claim's event."""
    taken = await take_claim(change, item_id, ttl_seconds)
    if start and not await advancing.obstacles_to(change, item_id, Trigger.START):
        await advancing.advance(change, item_id, Trigger.START)
    return taken.seq
