"""Moving items between roles: one, several in order, or a whole tree."""

import asyncio

from strawberry import ID

from workseal.engine.code.submitting import SubmitItem
from workseal.engine.work.moves import AdvanceItem, AdvanceItems, FinishTree, Moved
from workseal.graph.read import lookups
from workseal.refusals import Obstacle
from workseal.resolvers.roots import mutation
from workseal.resolvers.sending import Done, send
from workseal.rules.work.cascades import Cascade
from workseal.rules.work.roles import Trigger
from workseal.schema.context import Info
from workseal.schema.moves import Advance, Advanced, MoveInput
from workseal.schema.readers import Reader


@mutation(Advance, AdvanceItem)
async def advance_item(
    info: Info, id: ID, trigger: Trigger, summary: str | None = None, if_version: int | None = None
) -> Advanced:
    """Move an item, if its gates allow; `Item.obstacles` says beforehand. START takes a claim, and
    the other moves end it. REOPEN, and cancelling or resuming for another, are for MAINTAIN."""
    [advanced] = await advances_in(await send(info, AdvanceItem(id, trigger, summary, if_version)))
    return advanced


@mutation(Advance, SubmitItem)
async def submit_item(
    info: Info, id: ID, commit: str | None = None, summary: str | None = None
) -> Advanced:
    """SUBMIT an item, and pin the full hash of the commit that is its work. From then on it
    completes only by landing."""
    [advanced] = await advances_in(await send(info, SubmitItem(id, commit, summary)))
    return advanced


@mutation(list[Advance], AdvanceItems)
async def advance_items(info: Info, moves: list[MoveInput]) -> list[Advanced]:
    """Make up to 5,000 moves in order, all or nothing. Each passes the gates of `advanceItem`."""
    command = AdvanceItems([AdvanceItem(move.id, move.trigger, move.summary) for move in moves])
    return await advances_in(await send(info, command))


@mutation(list[Advance], FinishTree)
async def finish_tree(
    info: Info, root_id: ID, trigger: Trigger | None = Trigger.COMPLETE, summary: str | None = None
) -> list[Advanced]:
    """COMPLETE or CANCEL an item and all that is unfinished below it, in dependency order, all or
    nothing. Each move passes the gates of `advanceItem`, and a refusal lists every item's."""
    return await advances_in(
        await send(info, FinishTree(root_id, trigger or Trigger.COMPLETE, summary))
    )


async def advances_in(done: Done[list[Moved]]) -> list[Advanced]:
    reader = done.reader(own_items=[move["item_id"] for move in done.result])
    if len(done.result) == 1:  # The usual case, which then needs no task of its own.
        return [await _advanced(done, reader, done.result[0])]
    return await asyncio.gather(*(_advanced(done, reader, move) for move in done.result))


async def _advanced(done: Done[list[Moved]], reader: Reader, move: Moved) -> Advanced:
    return Advanced(
        item=await reader.item(move["item_id"]),
        event=await done.record(lookups.EVENT, move["seq"], reader),
        unblocked_ids=move["unblocked"],
        # A receipt that format 1 stored has none.
        passed_on_keys=[tuple(key) for key in move.get("passed_on", ())],
        cascades=[
            Cascade(cascade["item_id"], [Obstacle(**fields) for fields in cascade["obstacles"]])
            for cascade in move["cascades"]
        ],
    )
