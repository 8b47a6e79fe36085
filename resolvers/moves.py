"""Moving items between roles: one, several in order, or a whole tree."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from typing import Any

from strawberry import ID

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want
from workseal.graph.read import lookups
from workseal.refusals import Obstacle, Refusal, invalid, require, too_large
from workseal.resolvers.roots import Done, mutation, write
from workseal.resolvers.steps.advancing import advance, obstacles_to, reported
from workseal.rules import values
from workseal.rules.trust.actors import Access
from workseal.rules.work import cycles, items, obstacles
from workseal.rules.work.cascades import Cascade
from workseal.rules.work.roles import Trigger
from workseal.schema.context import Info
from workseal.schema.moves import Advance, Advanced, MoveInput
from workseal.schema.readers import Reader

Moved = dict[str, Any]  # A `Move`, as a receipt can keep it.

_MOST_OBSTACLES = 100
_ENDS = (Trigger.COMPLETE, Trigger.CANCEL, Trigger.REOPEN)


@mutation(Advance, Access.WORK)
async def advance_item(
    info: Info, id: ID, trigger: Trigger, summary: str | None = None, if_version: int | None = None
) -> Advanced:
    """Move an item, if its gates allow; `Item.obstacles` says beforehand. START takes a claim, and
    the other moves end it. REOPEN, and cancelling or resuming for another, are for MAINTAIN."""
    require(values.long_text("summary", summary))

    async def apply(change: Change) -> list[Moved]:
        if conflict := items.version_differs(await change.item(id), if_version):
            require(conflict, *await obstacles_to(change, id, trigger))
        return reported(change, [await advance(change, id, trigger, summary)])

    claimant = info.context.request.caller.subject if trigger is Trigger.START else None
    [advanced] = await _answer(
        await write(info, apply, _facts([(id, trigger)]) | want(Fact.HOLDINGS, claimant))
    )
    return advanced


@mutation(list[Advance], Access.WORK)
async def advance_items(info: Info, moves: list[MoveInput]) -> list[Advanced]:
    """Make up to 5,000 moves in order, all or nothing. Each passes the gates of `advanceItem`."""
    if len(moves) > items.MOST_AT_ONCE:
        raise Refusal(too_large("moves", f"{items.MOST_AT_ONCE:,} moves", "Send it in parts."))
    require(*(values.long_text(f"moves[{n}].summary", m.summary) for n, m in enumerate(moves)))

    async def apply(change: Change) -> list[Moved]:
        to_come, made = Counter[str](move.id for move in moves), []
        for move in moves:
            to_come[move.id] -= 1
            if not to_come[move.id]:
                del to_come[move.id]
            made.append(await advance(change, move.id, move.trigger, move.summary, to_come))
        return reported(change, made)

    return await _answer(
        await write(info, apply, _facts((move.id, move.trigger) for move in moves))
    )


@mutation(list[Advance], Access.WORK)
async def finish_tree(
    info: Info, root_id: ID, trigger: Trigger | None = Trigger.COMPLETE, summary: str | None = None
) -> list[Advanced]:
    """COMPLETE or CANCEL an item and all that is unfinished below it, in dependency order, all or
    nothing. Each move passes the gates of `advanceItem`, and a refusal lists every item's."""
    ending = trigger or Trigger.COMPLETE
    if ending not in (Trigger.COMPLETE, Trigger.CANCEL):
        raise Refusal(invalid("trigger", "must be COMPLETE or CANCEL"))
    require(values.long_text("summary", summary))

    async def apply(change: Change) -> list[Moved]:
        graph = change.graph
        root = await change.item(root_id)
        require(None if root.trusted else items.withheld(root_id))
        order = cycles.finishing_order([root, *await graph.descendants(root)])
        require(None if order else obstacles.invalid_transition(root, ending))
        await graph.load(_facts((item_id, ending) for item_id in order))
        tree, made, failed, found = set(order), [], set[str](), list[Obstacle]()
        for item_id in order:
            try:
                made.append(await advance(change, item_id, ending, summary, tree))
            except Refusal as refusal:
                found += [o for o in refusal.obstacles if not cycles.follows_from(o, failed)]
                failed.add(item_id)
        require(*found[:_MOST_OBSTACLES])
        return reported(change, made)

    return await _answer(await write(info, apply, want(Fact.ITEM, root_id)))


def _facts(moves: Iterable[tuple[str, Trigger]]) -> Wanted:
    return {
        (fact, item_id)
        for item_id, trigger in moves
        for fact in (Fact.CHECKS, Fact.OUTGOING if trigger in _ENDS else Fact.EARLY_OUTGOING)
    }


async def _answer(done: Done) -> list[Advanced]:
    reader = done.reader(own_items=[move["item_id"] for move in done.result])
    return await asyncio.gather(*(_advanced(done, reader, move) for move in done.result))


async def _advanced(done: Done, reader: Reader, move: Moved) -> Advanced:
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
