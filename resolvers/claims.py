"""The ready queue, and claims on it."""

from strawberry import ID

from workseal.engine.work.claims import ClaimItem, ClaimNext, ReleaseClaim
from workseal.graph.read import listings, lookups
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import send
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import claims, items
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


@mutation(Claim | None, ClaimNext)
async def claim_next(
    info: Info,
    filter: ItemFilter | None = None,
    ttl_seconds: int | None = None,
    start: bool | None = True,
) -> claims.Claim | None:
    """Take the first ready item that the caller may claim, as `claimItem` would; null when there
    is none. It skips items whose resources are busy."""
    wanted = filter.value() if filter else None
    done = await send(info, ClaimNext(wanted, ttl_seconds, start is not False))
    return None if done.result is None else await done.record(lookups.CLAIM, done.result)


@mutation(Claim, ClaimItem)
async def claim_item(
    info: Info, id: ID, ttl_seconds: int | None = None, start: bool | None = True
) -> claims.Claim:
    """Hold an item for `ttlSeconds`: by default 900, or for a person until it is let go. Claiming
    again renews. With `start`, a QUEUE item moves to WORK, unless it still owes QUEUE notes."""
    done = await send(info, ClaimItem(id, ttl_seconds, start is not False))
    return await done.record(lookups.CLAIM, done.result)


@mutation(Claim, ReleaseClaim)
async def release_claim(info: Info, item_id: ID) -> claims.Claim:
    """Let go of an item, which keeps its role and becomes ready again. Ending another's claim is
    for MAINTAIN."""
    done = await send(info, ReleaseClaim(item_id))
    return await done.record(lookups.CLAIM, done.result)
