"""Moving items between roles."""

import asyncio
from dataclasses import asdict

from strawberry import ID

from workseal.graph import lookups
from workseal.graph.change import Change
from workseal.graph.facts import Fact, want
from workseal.resolvers.roots import mutation, write
from workseal.resolvers.steps import moves as steps
from workseal.rules import items, values
from workseal.rules.actors import Access
from workseal.rules.refusals import require
from workseal.rules.roles import Trigger
from workseal.schema.context import Info
from workseal.schema.moves import Advance, Advanced


@mutation(Advance, Access.WORK)
async def advance_item(
    info: Info, id: ID, trigger: Trigger, summary: str | None = None, if_version: int | None = None
) -> Advanced:
    """Move an item, if its gates allow; `Item.obstacles` says beforehand. START takes a claim, and
    the other moves end it. REOPEN, and cancelling or resuming for another, are for MAINTAIN."""
    require(values.long_text("summary", summary))

    async def apply(change: Change) -> dict[str, object]:
        if conflict := items.version_differs(await change.graph.item(id), if_version):
            require(conflict, *await steps.obstacles_to(change, id, trigger))
        return asdict(await steps.advance(change, id, trigger, summary))

    claimant = info.context.request.caller.subject if trigger is Trigger.START else None
    wants = want(Fact.GATES, id) | want(Fact.OUTGOING, id) | want(Fact.HOLDINGS, claimant)
    done = await write(info, apply, wants)
    reader = done.reader(own_items=[id])
    unblocked = await asyncio.gather(
        *(reader.shown(lookups.ITEM, i) for i in done.result["unblocked"])
    )
    return Advanced(
        item=await reader.item(id),
        event=await done.record(lookups.EVENT, done.result["seq"], reader),
        unblocked=list(filter(None, unblocked)),
    )
