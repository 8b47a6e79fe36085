"""Moving items between roles: one, several in order, or a whole tree."""

from collections import Counter
from collections.abc import Collection, Container, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NotRequired, TypedDict

from workseal.engine.change import Change
from workseal.engine.command import Command
from workseal.engine.derived.readiness import update_readiness
from workseal.engine.prefetch import Load, Wanted, want
from workseal.engine.situations import mover_situation, situation_of
from workseal.engine.work.cascades import Cascading
from workseal.engine.work.duplicates import pass_on_dependents, take_over_dependents
from workseal.engine.work.holders import end_claim, take_claim
from workseal.engine.work.transitions import change_role
from workseal.refusals import Checks, Code, Obstacle, Refusal, invalid, require
from workseal.rules import values
from workseal.rules.fleet.pauses import PauseCause
from workseal.rules.trust.actors import Access
from workseal.rules.work import cycles, items, moves
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.dependencies import DependencyKey
from workseal.rules.work.evaluator import move_obstacles
from workseal.rules.work.obstacles import invalid_transition, is_holder
from workseal.rules.work.readiness import is_ready
from workseal.rules.work.roles import Trigger
from workseal.rules.work.situations import Situation

_MOST_OBSTACLES = 100
_ENDS = (Trigger.COMPLETE, Trigger.CANCEL, Trigger.REOPEN)


class Moved(TypedDict):
    """The result of one move."""

    item_id: str
    seq: int
    unblocked: list[str]
    cascades: list[dict[str, Any]]  # Each is a `Cascade`.
    # The dependencies that replace a cancelled duplicate's. Format 1 stored results without it.
    passed_on: NotRequired[list[DependencyKey]]


@dataclass(frozen=True)
class AdvanceItem(Command[list[Moved]]):
    """Move an item to another role, if its gates allow. Returns a list of that one move."""

    id: str
    trigger: Trigger
    summary: str | None = None
    if_version: int | None = None

    access = Access.WORK
    is_routine = True

    @property
    def may_claim(self) -> bool:
        return self.trigger is Trigger.START

    def check(self) -> Checks:
        return [values.long_text("summary", self.summary)]

    def prefetch(self) -> Wanted:
        return want_for_moves([self.id], self.trigger)

    async def apply(self, change: Change) -> list[Moved]:
        if conflict := items.version_differs(await change.item(self.id), self.if_version):
            require(conflict, *await obstacles_to(change, self.id, self.trigger))
        return as_seen(change, [await advance(change, self.id, self.trigger, self.summary)])


@dataclass(frozen=True)
class AdvanceItems(Command[list[Moved]]):
    """Make several moves in order, all or nothing."""

    moves: Sequence[AdvanceItem]

    access = Access.WORK

    def check(self) -> Checks:
        if fault := items.too_many("moves", len(self.moves), "moves"):
            return [fault]
        return [
            values.long_text(f"moves[{n}].summary", m.summary) for n, m in enumerate(self.moves)
        ]

    def prefetch(self) -> Wanted:
        return set().union(*(move.prefetch() for move in self.moves))

    async def apply(self, change: Change) -> list[Moved]:
        to_come, made = Counter(move.id for move in self.moves), []
        for move in self.moves:
            to_come[move.id] -= 1
            if not to_come[move.id]:
                del to_come[move.id]
            made.append(await advance(change, move.id, move.trigger, move.summary, to_come))
        return as_seen(change, made)


@dataclass(frozen=True)
class FinishTree(Command[list[Moved]]):
    """Complete or cancel an item and all that is unfinished below it, all or nothing."""

    root_id: str
    trigger: Trigger = Trigger.COMPLETE
    summary: str | None = None

    access = Access.WORK

    def check(self) -> Checks:
        if self.trigger not in (Trigger.COMPLETE, Trigger.CANCEL):
            return [invalid("trigger", "must be COMPLETE or CANCEL")]
        return [values.long_text("summary", self.summary)]

    def prefetch(self) -> Wanted:
        return want(Load.ITEM, self.root_id)

    async def apply(self, change: Change) -> list[Moved]:
        root = await change.item(self.root_id)
        require(None if root.trusted else items.withheld(root.id))
        order = cycles.finishing_order([root, *await change.state.descendants(root)])
        require(None if order else invalid_transition(root, self.trigger))
        await change.state.load(want_for_moves(order, self.trigger))
        tree, made, failed, found = set(order), [], set[str](), list[Obstacle]()
        for item_id in order:
            try:
                made.append(await advance(change, item_id, self.trigger, self.summary, tree))
            except Refusal as refusal:  # Go on, so that the refusal can list every item's reasons.
                found += [o for o in refusal.obstacles if not cycles.follows_from(o, failed)]
                failed.add(item_id)
        require(*found[:_MOST_OBSTACLES])
        return as_seen(change, made)


async def advance(
    change: Change,
    item_id: str,
    trigger: Trigger,
    summary: str | None = None,
    still_to_move: Container[str] = (),
    paused_for: PauseCause | None = None,
) -> Moved:
    """Move an item if its gates allow, then cascade to its ancestors.

    Items in `still_to_move` are not cascaded, because the caller will move them itself.
    """
    state = change.state
    situation = await situation_of(state, (await change.item(item_id)).id)
    mover = await mover_situation(state, change.worker, situation.item, trigger)
    require(*move_obstacles(situation, mover, trigger))
    return await make_move(change, situation, trigger, summary, still_to_move, paused_for)


async def make_move(
    change: Change,
    situation: Situation,
    trigger: Trigger,
    summary: str | None = None,
    still_to_move: Container[str] = (),
    paused_for: PauseCause | None = None,
) -> Moved:
    """All of `advance` that comes after the item's own gates."""
    state, item_id = change.state, situation.item.id

    holds_it = is_holder(situation, change.worker)
    if how := moves.claim_end(trigger, holds_it):
        end_claim(change, item_id, how)
    elif not holds_it:
        await take_claim(change, item_id, None)
    seq = await change_role(change, situation, trigger, summary, paused_for=paused_for)
    passed_on = [link.key for link in await pass_on_dependents(change, item_id)]

    if trigger is Trigger.REOPEN:
        await take_over_dependents(change, item_id)

    cascading = Cascading(change, item_id, still_to_move, ready=await update_readiness(state))
    await cascading.after(trigger)
    ready = (item.id for item in cascading.ready if item.trusted and item.id != item_id)
    return Moved(
        item_id=item_id,
        seq=seq,
        unblocked=list(dict.fromkeys(ready)),
        cascades=[asdict(cascade) for cascade in cascading.report],
        passed_on=passed_on,
    )


async def try_to_complete(change: Change, item_id: str) -> None:
    """Complete merged or approved work if its gates allow. Another's claim doesn't stop it."""
    obstacles = await obstacles_to(change, item_id, Trigger.COMPLETE)
    if all(obstacle.code is Code.NOT_HOLDER for obstacle in obstacles):
        if obstacles:
            end_claim(change, item_id, HoldEnd.FORCED)
        await advance(change, item_id, Trigger.COMPLETE)


async def obstacles_to(change: Change, item_id: str, trigger: Trigger) -> list[Obstacle]:
    situation = await situation_of(change.state, item_id)
    mover = await mover_situation(change.state, change.worker, situation.item, trigger)
    return move_obstacles(situation, mover, trigger)


def want_for_moves(item_ids: Collection[str], trigger: Trigger) -> Wanted:
    dependents = Load.OUTGOING if trigger in _ENDS else Load.EARLY_OUTGOING
    return {(load, item_id) for load in (Load.ITEM_AND_NOTES, dependents) for item_id in item_ids}


def as_seen(change: Change, made: list[Moved]) -> list[Moved]:
    """Leave out what is outside the caller's scope, and what a later move has blocked again."""
    state = change.state

    def sees(item_id: str) -> bool:
        return change.sees(state.items[item_id])

    for move in made:
        ready = (i for i in move["unblocked"] if is_ready(state.items[i], state.now))
        move["unblocked"] = list(filter(sees, ready))
        move["cascades"] = [cascade for cascade in move["cascades"] if sees(cascade["item_id"])]
        move["passed_on"] = [key for key in move["passed_on"] if sees(key[0]) and sees(key[1])]
    return made
