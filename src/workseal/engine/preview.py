"""Asks what a move would meet and what it would free, without the write lock or any write."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from workseal.engine.change import Change
from workseal.engine.prefetch import Load, Wanted, want, want_all
from workseal.engine.ready_queue import ReadyQueue
from workseal.engine.situations import mover_situation, situation_of, wanted_for
from workseal.engine.work.moves import make_move, want_for_moves
from workseal.engine.working_set import WorkingSet
from workseal.refusals import Obstacle, Refusal, require, too_large
from workseal.rules.trust.actors import Access, Actor, ActorKind
from workseal.rules.trust.attribution import Verdict
from workseal.rules.trust.callers import Caller, admit_write
from workseal.rules.work import cycles, moves
from workseal.rules.work.evaluator import move_obstacles
from workseal.rules.work.items import MOST_AT_ONCE, Item
from workseal.rules.work.readiness import is_ready
from workseal.rules.work.roles import Role, Trigger, triggers_from
from workseal.rules.work.situations import Situation
from workseal.rules.workspaces import still_withdrawing

_ANYONE = Actor("", "anyone", ActorKind.AGENT, Access.WORK)


class Outlook(NamedTuple):
    situation: Situation
    moves: dict[Trigger, list[Obstacle]]  # For each that its role allows, what is in the way.


async def outlooks(state: WorkingSet, caller: Caller, ids: Sequence[str]) -> list[Outlook | None]:
    """None for an item that no longer exists. One load serves all the moves."""
    await _prefetch(
        state, ids, want_all(Load.OUTGOING, ids) | want(Load.LIVE_CLAIMS, caller.actor_id)
    )
    found: list[Outlook | None] = []
    for item_id in ids:
        if item := state.items.get(item_id):
            triggers = triggers_from(item.role)
            every = {
                each: (await obstacles(state, caller, each, [item_id]))[0] for each in triggers
            }
            found.append(Outlook(await situation_of(state, item_id), every))
        else:
            found.append(None)
    return found


async def obstacles(
    state: WorkingSet, caller: Caller, trigger: Trigger, ids: Sequence[str]
) -> list[list[Obstacle]]:
    """For each item, what `advanceItem` would be refused with."""
    try:
        actor = admit_write(caller, state.workspace.config, Access.WORK).actor
        require(still_withdrawing(state.workspace))
    except Refusal as refusal:
        return [list(refusal.obstacles) for _ in ids]
    assert actor is not None
    dependents = want_all(Load.OUTGOING, ids if trigger is Trigger.CANCEL else ())
    await _prefetch(state, ids, dependents | want(Load.LIVE_CLAIMS, actor.id))
    answers = []
    for item_id in ids:
        situation = await situation_of(state, item_id)
        mover = await mover_situation(state, actor, situation.item, trigger)
        answers.append(move_obstacles(situation, mover, trigger))
    return answers


async def freed_by(
    state: WorkingSet, asker: Actor | None, ids: Sequence[str]
) -> list[list[str] | Refusal]:
    """For each item, those that completing it would make ready. The moves are made, and undone."""
    await state.load(want_for_moves(ids, Trigger.COMPLETE))
    items = [item for item in map(state.items.get, ids) if item and item.role is not Role.TERMINAL]
    await _prefetch(state, [item.id for item in items], set())
    freed: dict[str, list[str] | Refusal] = {}
    for item in items:
        try:
            freed[item.id] = await _complete_tree(state, item, asker)
        except Refusal as refusal:
            freed[item.id] = refusal
        state.discard()
        await asyncio.sleep(0)  # So that a long list doesn't keep other requests waiting.
    return [freed.get(item_id, []) for item_id in ids]


async def _complete_tree(state: WorkingSet, root: Item, asker: Actor | None) -> list[str]:
    """Complete the tree whatever its gates say, and return the items that become ready.

    The gates of its ancestors still apply, as if its holder, or else the asker, made the move.
    """
    order = [root.id]
    if root.open_children:
        [row] = await state.storage.rows("items/tree_size", id=root.id, limit=MOST_AT_ONCE + 1)
        if row["size"] > MOST_AT_ONCE:
            limit = f"{MOST_AT_ONCE:,} items"
            raise Refusal(too_large(f"The tree below {root.id}", limit, "Ask about a part of it."))
        below = cycles.finishing_order([root, *await state.descendants(root)])
        order = list(dict.fromkeys((*below, root.id)))
        await _prefetch(state, order, want_for_moves(order, Trigger.COMPLETE))
    mover = (await situation_of(state, root.id)).holder or asker or _ANYONE
    change = Change(state, ReadyQueue(state), Caller(Verdict.VERIFIED, mover.id, actor=mover), ())
    tree, freed = set(order), list[str]()
    for item_id in order:
        if (item := state.items[item_id]).role is Role.BLOCKED:
            state.items.put(item_id, item._replace(role=moves.target(item, Trigger.RESUME)))
        situation = await situation_of(state, item_id)
        freed += (await make_move(change, situation, Trigger.COMPLETE, None, tree))["unblocked"]
    return [
        item_id for item_id in dict.fromkeys(freed) if is_ready(state.items[item_id], state.now)
    ]


async def situations(state: WorkingSet, ids: Sequence[str]) -> list[Situation | None]:
    """None for an item that no longer exists."""
    await _prefetch(state, ids, set())
    return [await situation_of(state, i) if state.items.get(i) else None for i in ids]


async def _prefetch(state: WorkingSet, ids: Sequence[str], more: Wanted) -> None:
    await state.load(want_all(Load.ITEM_AND_NOTES, ids) | more)
    items = filter(None, map(state.items.get, ids))
    await state.load(set().union(*(wanted_for(state, i, state.workflow(i)) for i in items)))
