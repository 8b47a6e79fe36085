"""Asks the evaluator what a move would meet, without the write lock and without making it."""

from collections.abc import Sequence

from workseal.engine.prefetch import Load, Wanted, want, want_all
from workseal.engine.situations import mover_situation, situation_of, wanted_for
from workseal.engine.working_set import WorkingSet
from workseal.refusals import Obstacle, Refusal, require
from workseal.rules.trust.actors import Access
from workseal.rules.trust.callers import Caller, admit_write
from workseal.rules.work.evaluator import move_obstacles
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import Situation
from workseal.rules.workspaces import still_withdrawing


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


async def situations(state: WorkingSet, ids: Sequence[str]) -> list[Situation | None]:
    """None for an item that no longer exists."""
    await _prefetch(state, ids, set())
    return [await situation_of(state, i) if state.items.get(i) else None for i in ids]


async def _prefetch(state: WorkingSet, ids: Sequence[str], more: Wanted) -> None:
    await state.load(want_all(Load.ITEM_AND_NOTES, ids) | more)
    items = filter(None, map(state.items.get, ids))
    await state.load(set().union(*(wanted_for(state, i, state.workflow(i)) for i in items)))
