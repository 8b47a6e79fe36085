"""The ready queue, and claims on it."""

from dataclasses import replace

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.graph.read import listings, lookups
from workseal.graph.write.batch import Offer
from workseal.refusals import Refusal, not_found, require
from workseal.resolvers.roots import mutation, query, write
from workseal.resolvers.steps import claiming, filters
from workseal.resolvers.steps import claims as steps
from workseal.rules.trust.actors import Access, needs
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import claims, items
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.obstacles import has_no_room
from workseal.rules.work.readiness import rank
from workseal.schema.claims import Claim
from workseal.schema.connections import PAGE_SIZE, Connection
from workseal.schema.context import Info, open_reader
from workseal.schema.filters import ItemFilter, resolved
from workseal.schema.items import ItemConnection


@query(ItemConnection)
async def ready(
    info: Info,
    filter: ItemFilter | None = None,
    first: int | None = PAGE_SIZE,
    after: str | None = None,
    trust: Trust | None = None,
) -> Connection[items.Item]:
    """What can be claimed now: most urgent first, then longest waiting. With
    `filter.roles: [REVIEW]`, the items whose review the caller could give."""
    reader = open_reader(info, trust)
    listing = listings.ready(await resolved(filter, reader), reader.view.caller.actor)
    return Connection(reader, listing, None, first, after)


@mutation(Claim | None, Access.WORK)
async def claim_next(
    info: Info,
    filter: ItemFilter | None = None,
    ttl_seconds: int | None = None,
    start: bool | None = True,
) -> claims.Claim | None:
    """Take the first ready item that the caller may claim, as `claimItem` would; null when there
    is none. It skips items whose resources are busy."""
    require(claims.check_ttl(ttl_seconds))
    wanted = filter.value() if filter else None
    subject = info.context.request.caller.subject

    async def apply(change: Change) -> int | None:
        await filters.require_names(change, wanted)
        graph = change.graph
        claimant = await graph.claimant_facts(change.actor)
        is_full = has_no_room(claimant)
        searches = [wanted]
        if is_full:  # It may still claim below what it holds.
            split = [task for task in claimant.tasks if graph.items[task].open_children]
            base = wanted or items.ItemFilter()
            searches = [replace(base, under=base.under or task) for task in split]
        firsts = [await claiming.first_claimable(change, claimant, search) for search in searches]
        if found := [item for item in firsts if item]:
            best = min(found, key=lambda item: (rank(item), item.number))
            return await claiming.claim(change, best.id, ttl_seconds, start is not False)
        require(is_full)
        return None

    wants = want(Fact.HOLDINGS, subject) | filters.facts_for(wanted)
    done = await write(info, apply, wants, offer=Offer(wanted))
    return None if done.result is None else await done.record(lookups.CLAIM, done.result)


@mutation(Claim, Access.WORK)
async def claim_item(
    info: Info, id: ID, ttl_seconds: int | None = None, start: bool | None = True
) -> claims.Claim:
    """Hold an item for `ttlSeconds`: by default 900, or for a person until it is let go. Claiming
    again renews. With `start`, a QUEUE item moves to WORK, unless it still owes QUEUE notes."""
    require(claims.check_ttl(ttl_seconds))

    async def apply(change: Change) -> int:
        return await claiming.claim_if_free(change, id, ttl_seconds, start is not False)

    holdings = want(Fact.HOLDINGS, info.context.request.caller.subject)
    done = await write(
        info, apply, want(Fact.CHECKS, id) | want(Fact.EARLY_OUTGOING, id) | holdings
    )
    return await done.record(lookups.CLAIM, done.result)


@mutation(Claim, Access.WORK)
async def release_claim(info: Info, item_id: ID) -> claims.Claim:
    """Let go of an item, which keeps its role and becomes ready again. Ending another's claim is
    for MAINTAIN."""

    async def apply(change: Change) -> int:
        claim = (await change.item(item_id)).claim
        if claim is None:
            raise Refusal(not_found("claim on", item_id))
        is_own = claim.actor_id in change.actor.acts_as
        if not is_own:
            require(needs(change.actor, Access.MAINTAIN, "Ending another's claim", item_id))
        steps.end_claim(
            change, item_id, HoldEnd.RELEASED if is_own else HoldEnd.FORCED, is_drop=True
        )
        return claim.seq

    done = await write(info, apply, want(Fact.ITEM, item_id))
    return await done.record(lookups.CLAIM, done.result)
