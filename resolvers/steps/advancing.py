"""A move that an actor asks for: through the evaluator, and then up the tree."""

from collections.abc import Container, Iterable
from dataclasses import asdict, dataclass
from typing import Any

from workseal.graph.change import Change
from workseal.graph.settling import settle
from workseal.refusals import Obstacle, require
from workseal.resolvers.steps.cascades import Cascading
from workseal.resolvers.steps.claims import end_claim, take_claim
from workseal.resolvers.steps.duplicates import pass_on_dependents
from workseal.resolvers.steps.moves import make_move
from workseal.rules.work import moves
from workseal.rules.work.cascades import Cascade
from workseal.rules.work.dependencies import DependencyKey
from workseal.rules.work.evaluator import move_obstacles
from workseal.rules.work.obstacles import is_holder
from workseal.rules.work.readiness import is_ready
from workseal.rules.work.roles import Trigger


@dataclass(frozen=True, slots=True)
class Move:
    item_id: str
    seq: int
    unblocked: list[str]
    cascades: list[Cascade]
    passed_on: list[DependencyKey]  # The dependencies that replace those of a cancelled duplicate.


async def obstacles_to(change: Change, item_id: str, trigger: Trigger) -> list[Obstacle]:
    facts = await change.graph.item_facts(item_id)
    mover = await change.graph.mover_facts(change.worker, facts.item, trigger)
    return move_obstacles(facts, mover, trigger)


async def advance(
    change: Change,
    item_id: str,
    trigger: Trigger,
    summary: str | None = None,
    still_to_move: Container[str] = (),
) -> Move:
    """No cascade moves an item that the same call is `still_to_move`, and would then trip over."""
    graph = change.graph
    facts = await graph.item_facts((await change.item(item_id)).id)
    require(
        *move_obstacles(facts, await graph.mover_facts(change.worker, facts.item, trigger), trigger)
    )
    holds_it = is_holder(facts, change.worker)
    if how := moves.claim_end(trigger, holds_it):
        end_claim(change, item_id, how)
    elif not holds_it:
        await take_claim(change, item_id, None)
    seq = await make_move(change, facts, trigger, summary)

    passed_on = [link.key for link in await pass_on_dependents(change, item_id)]
    cascading = Cascading(change, item_id, still_to_move, ready=await settle(graph))
    await cascading.after(trigger)
    ready = (item.id for item in cascading.ready if item.trusted and item.id != item_id)
    return Move(item_id, seq, list(dict.fromkeys(ready)), cascading.report, passed_on)


def reported(change: Change, made: Iterable[Move]) -> list[dict[str, Any]]:
    """The moves as a receipt can keep them. What a later move took back is not `unblocked`."""
    graph, told = change.graph, []
    for move in made:
        ready = (graph.items[item_id] for item_id in move.unblocked)
        unblocked = [item.id for item in ready if is_ready(item, graph.now) and change.sees(item)]
        cascades = [c for c in move.cascades if change.sees(graph.items[c.item_id])]
        passed_on = [
            key for key in move.passed_on if all(change.sees(graph.items[i]) for i in key[:2])
        ]
        # Apart, since `asdict` would copy thousands of ids one by one.
        lists = {"unblocked": unblocked, "passed_on": passed_on}
        told.append(asdict(Move(move.item_id, move.seq, [], cascades, [])) | lists)
    return told
