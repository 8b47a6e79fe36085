"""The ready queue, and claims on it."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from strawberry import ID

from workseal.engine.work.claims import ClaimItem, ClaimNext, ReleaseClaim
from workseal.graph.read import listings, lookups
from workseal.refusals import require
from workseal.resolvers.roots import mutation, query
from workseal.resolvers.sending import Done, job_of, send
from workseal.rules.trust.attribution import Trust
from workseal.rules.work import claims, items
from workseal.schema.claims import Claim, ClaimConnection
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


@query(ClaimConnection)
def live_claims(
    info: Info, first: int | None = PAGE_SIZE, after: str | None = None
) -> Connection[claims.Claim]:
    """Everyone's live claims, oldest first."""
    return Connection(open_reader(info), listings.live_claims(), None, first, after)


@mutation(Claim | None, ClaimNext)
async def claim_next(
    info: Info,
    filter: ItemFilter | None = None,
    ttl_seconds: int | None = None,
    start: bool | None = True,
    wait_seconds: int | None = None,
) -> claims.Claim | None:
    """Take the first ready item that the caller may claim, as `claimItem` would; null when there
    is none. It skips items whose resources are busy. With `waitSeconds`, at most 300, it answers as
    soon as there is one, and with null only after that time or when the server stops."""
    require(claims.check_wait(wait_seconds or 0))
    wanted = filter.value() if filter else None
    command = ClaimNext(wanted, ttl_seconds, start is not False, is_waiting=bool(wait_seconds))
    began = asyncio.get_running_loop().time()
    done = await send(info, command)
    if not done.applied.is_final:
        info.context.waiting_since = info.context.waiting_since or began
        deadline = info.context.waiting_since + (wait_seconds or 0)
        done = await _wait(info, command, deadline) or done
    return None if done.result is None else await done.record(lookups.CLAIM, done.result)


async def _wait(info: Info, command: ClaimNext, deadline: float) -> Done[int | None] | None:
    """Claim whenever there seems to be work, and once more at the deadline. It gives up at once if
    the caller hangs up, since nobody would do what it claimed, or if the server stops."""
    waiting, loop = info.context.store.waiting, asyncio.get_running_loop()
    with waiting.enter(info.context.workspace, job_of(info, command)) as waiter:
        hanging_up = asyncio.shield(info.context.gone)
        hanging_up.add_done_callback(lambda _: waiter.may_try.set())
        try:
            while not waiting.is_closed:
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(deadline):
                        await waiter.may_try.wait()
                if hanging_up.done() or waiting.is_closed:
                    break
                waiter.may_try.clear()
                done = await send(info, replace(command, is_waiting=loop.time() < deadline))
                if done.applied.is_final:
                    return done
        finally:
            hanging_up.cancel()
    return None


@mutation(Claim, ClaimItem)
async def claim_item(
    info: Info, id: ID, ttl_seconds: int | None = None, start: bool | None = True
) -> claims.Claim:
    """Hold an item for `ttlSeconds`: by default 900, or for a person until it is let go. Claiming
    again renews. With `start`, a QUEUE item moves to WORK, unless it still owes QUEUE notes."""
    done = await send(info, ClaimItem(id, ttl_seconds, start is not False))
    return await done.record(lookups.CLAIM, done.result)


@mutation(Claim, ReleaseClaim)
async def release_claim(info: Info, item_id: ID, if_held_by: ID | None = None) -> claims.Claim:
    """Let go of an item, which keeps its role and becomes ready again. Ending another's claim is
    for MAINTAIN. With `ifHeldBy`, an actor's id, anyone else's claim is refused as CONFLICT."""
    done = await send(info, ReleaseClaim(item_id, if_held_by))
    return await done.record(lookups.CLAIM, done.result)
