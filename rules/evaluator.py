"""The one evaluator. Every move, every claim and `Item.obstacles` ask it, and none can force it."""

from workseal.rules import obstacles as gate
from workseal.rules.actors import Access, needs
from workseal.rules.facts import ActorFacts, ItemFacts
from workseal.rules.refusals import Obstacle, found
from workseal.rules.roles import ACTIVE, FORWARD, SOURCES, Trigger


def move_obstacles(facts: ItemFacts, mover: ActorFacts, trigger: Trigger) -> list[Obstacle]:
    """Every reason why this actor can't make this move now."""
    item = facts.item
    if item.role not in SOURCES[trigger]:
        return found([_lacks_access(facts, mover, trigger), gate.invalid_transition(item, trigger)])
    takes_claim = trigger is Trigger.START and not gate.is_holder(facts, mover.actor)
    overrules = trigger in (Trigger.BLOCK, Trigger.CANCEL) and mover.actor.has(Access.MAINTAIN)
    return found(
        [
            _lacks_access(facts, mover, trigger),
            *gate_obstacles(facts, trigger, takes_claim=takes_claim),
            None if overrules else gate.not_holder(facts, mover.actor),
            gate.at_capacity(facts, mover) if takes_claim else None,
        ]
    )


def gate_obstacles(facts: ItemFacts, trigger: Trigger, *, takes_claim: bool) -> list[Obstacle]:
    """The obstacles to a move that hold whoever makes it."""
    if trigger not in FORWARD:
        return found([gate.children_open(facts)]) if trigger is Trigger.CANCEL else []
    return found(
        [
            *_held_back(facts),
            gate.children_open(facts) if takes_claim or trigger is not Trigger.START else None,
            gate.notes_missing(facts, trigger),
            gate.review_required(facts, trigger),
        ]
    )


def claim_obstacles(facts: ItemFacts, claimant: ActorFacts) -> list[Obstacle]:
    """Every reason why this actor can't claim the item now. Renewing meets none."""
    if gate.is_holder(facts, claimant.actor):
        return []
    if facts.item.role not in ACTIVE:
        return [gate.not_claimable(facts.item)]
    return found(
        [
            gate.already_claimed(facts),
            *_held_back(facts),
            gate.children_open(facts),
            gate.not_independent(facts, claimant.actor),
            gate.at_capacity(facts, claimant),
        ]
    )


def _held_back(facts: ItemFacts) -> list[Obstacle | None]:
    return [gate.blocked(facts), gate.paused(facts), gate.deferred(facts)]


def _lacks_access(facts: ItemFacts, mover: ActorFacts, trigger: Trigger) -> Obstacle | None:
    """Loosening a gate needs MAINTAIN, unless an actor is undoing its own mistake."""
    item, actor = facts.item, mover.actor
    match trigger:
        case Trigger.REOPEN:
            doing = "Reopening an item"
        case Trigger.RESUME if item.paused_from and item.paused_by != actor.id:
            doing = "Resuming what another paused"
        case Trigger.CANCEL if item.created_by != actor.id:
            doing = "Cancelling another's item"
        case Trigger.CANCEL if mover.others_wait:
            doing = "Cancelling an item that another made something wait for"
        case _:
            return None
    return needs(actor, Access.MAINTAIN, doing, item.id)
