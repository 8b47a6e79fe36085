"""Moving an item between roles. Every move goes through the evaluator here."""

from dataclasses import dataclass

from workseal.graph.change import Change
from workseal.graph.settling import settle
from workseal.resolvers.steps.claims import end_claim, take_claim
from workseal.rules import moves
from workseal.rules.evaluator import move_obstacles
from workseal.rules.facts import ItemFacts
from workseal.rules.obstacles import is_holder
from workseal.rules.refusals import Obstacle, require
from workseal.rules.roles import Role, Trigger


@dataclass(frozen=True, slots=True)
class Move:
    item_id: str
    seq: int
    unblocked: list[str]


async def obstacles_to(change: Change, item_id: str, trigger: Trigger) -> list[Obstacle]:
    facts = await change.graph.item_facts(item_id)
    mover = await change.graph.mover_facts(change.actor, facts.item, trigger)
    return move_obstacles(facts, mover, trigger)


async def advance(
    change: Change, item_id: str, trigger: Trigger, summary: str | None = None
) -> Move:
    require(*await obstacles_to(change, item_id, trigger))
    facts = await change.graph.item_facts(item_id)
    holds_it = is_holder(facts, change.actor)
    if how := moves.claim_end(trigger, holds_it):
        end_claim(change, item_id, how)
    elif not holds_it:
        take_claim(change, item_id, None)
    seq = _move(change, facts, trigger, summary)
    ready = await settle(change.graph)
    return Move(item_id, seq, [item.id for item in ready if item.trusted and item.id != item_id])


def _move(change: Change, facts: ItemFacts, trigger: Trigger, summary: str | None) -> int:
    before = change.graph.items[facts.item.id]
    after = moves.moved(before, trigger, change.actor, change.next_attribution)
    if after.role is Role.WORK and after.claim:
        after = moves.worked_on(after, change.actor)
    change.graph.items.put(after.id, after)
    detail = {
        "trigger": trigger,
        "from": before.role,
        "to": after.role,
        "outcome": after.outcome,
        "reliedOn": moves.relied_on(facts, trigger),
    }
    text = {"summary": summary} if summary else None
    return change.log("item.advanced", after.id, detail, text).seq
