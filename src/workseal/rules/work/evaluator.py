"""The one evaluator. Every move, every claim and `Item.obstacles` ask it, and none can force it."""

from dataclasses import replace

from workseal.refusals import Obstacle, found
from workseal.rules.trust.actors import Access, Actor, needs
from workseal.rules.work import obstacles as check
from workseal.rules.work.moves import target
from workseal.rules.work.roles import ACTIVE, FORWARD, SOURCES, Role, Trigger
from workseal.rules.work.situations import ActorFacts, ItemFacts


def move_obstacles(facts: ItemFacts, mover: ActorFacts, trigger: Trigger) -> list[Obstacle]:
    """Every reason why this actor can't make this move now."""
    item = facts.item
    if item.role not in SOURCES[trigger]:
        return found(
            [_lacks_access(facts, mover, trigger), check.invalid_transition(item, trigger)]
        )
    takes_claim = trigger is Trigger.START and not check.is_holder(facts, mover.actor)
    overrules = trigger in (Trigger.BLOCK, Trigger.CANCEL) and mover.actor.has(Access.MAINTAIN)
    return found(
        [
            _lacks_access(facts, mover, trigger),
            *gate_obstacles(
                as_moved_by(facts, mover.actor, trigger), trigger, takes_claim=takes_claim
            ),
            None if overrules else check.not_holder(facts, mover.actor),
            check.at_capacity(facts, mover) if takes_claim else None,
            check.resource_busy(facts) if target(item, trigger) is Role.WORK else None,
        ]
    )


def as_moved_by(facts: ItemFacts, mover: Actor, trigger: Trigger) -> ItemFacts:
    """Starting or submitting an item is working on it, so the mover's own word can't let it.

    So is completing one that nobody has worked on, or never claiming would be a way round.
    """
    item = facts.item
    is_sole_work = trigger is Trigger.COMPLETE and not (item.workers or item.done_children)
    if trigger in (Trigger.START, Trigger.SUBMIT) or (
        is_sole_work and item.role is not Role.REVIEW
    ):
        return replace(facts, workers=facts.workers | {mover.party})
    return facts


def gate_obstacles(facts: ItemFacts, trigger: Trigger, *, takes_claim: bool) -> list[Obstacle]:
    """The obstacles to a move that hold whoever makes it."""
    if trigger not in FORWARD:
        return found([check.children_open(facts)]) if trigger is Trigger.CANCEL else []
    return found(
        [
            *_held_back(facts),
            check.children_open(facts) if takes_claim or trigger is not Trigger.START else None,
            check.notes_missing(facts, trigger),
            check.review_required(facts, trigger),
            check.gate_closed(facts, trigger),
            check.not_merged(facts, trigger),
        ]
    )


def review_obstacles(facts: ItemFacts) -> list[Obstacle]:
    """Why the item's review is not yet met, so that its work can't be merged."""
    is_submitted = facts.item.role is Role.REVIEW
    return found(
        [
            check.review_required(facts, Trigger.COMPLETE),
            check.notes_missing(facts, Trigger.COMPLETE) if is_submitted else None,
            check.gate_closed(facts, Trigger.COMPLETE),
        ]
    )


def is_reviewed(facts: ItemFacts) -> bool:
    return facts.item.role is Role.REVIEW and not review_obstacles(facts)


def awaits_merge(facts: ItemFacts) -> bool:
    """Nothing is left for a reviewer to do."""
    return bool(check.not_merged(facts, Trigger.COMPLETE)) and is_reviewed(facts)


def claim_obstacles(facts: ItemFacts, claimant: ActorFacts, *, starts: bool) -> list[Obstacle]:
    """Every reason why this actor can't claim the item now, and with `starts` get to work on it."""
    role = facts.item.role
    busy = (
        check.resource_busy(facts) if role is Role.WORK or (starts and role is Role.QUEUE) else None
    )
    if check.is_holder(facts, claimant.actor):  # Renewing renews its leases, and meets no gate.
        return found([busy])
    if role not in ACTIVE:
        return [check.not_claimable(facts.item)]
    return found(
        [
            check.already_claimed(facts),
            *_held_back(facts),
            check.children_open(facts),
            check.gate_closed(facts, Trigger.START),
            check.not_independent(facts, claimant.actor),
            check.at_capacity(facts, claimant),
            busy,
        ]
    )


def _held_back(facts: ItemFacts) -> list[Obstacle | None]:
    return [check.blocked(facts), check.paused(facts), check.deferred(facts)]


def _lacks_access(facts: ItemFacts, mover: ActorFacts, trigger: Trigger) -> Obstacle | None:
    """Loosening a gate needs MAINTAIN, unless an actor is undoing its own mistake."""
    item, actor = facts.item, mover.actor
    match trigger:
        case Trigger.REOPEN:
            doing = "Reopening an item"
        case Trigger.RESUME if item.paused_from and item.paused_by not in actor.acts_as:
            doing = "Resuming what another paused"
        case Trigger.CANCEL if item.created_by not in actor.acts_as:
            doing = "Cancelling another's item"
        case Trigger.CANCEL if mover.others_wait:
            doing = "Cancelling an item that another made something wait for"
        case Trigger.CANCEL if check.gate_closed(facts, Trigger.COMPLETE):
            doing = "Cancelling an item that is behind a closed gate"
        case _:
            return None
    return needs(actor, Access.MAINTAIN, doing, item.id)
