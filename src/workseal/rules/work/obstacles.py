"""One function for each thing that can stand in an item's way. The evaluator picks among them."""

import math
from collections.abc import Container
from dataclasses import replace
from datetime import timedelta

from workseal.refusals import Cause, Code, Obstacle, listed
from workseal.rules.fleet.merges import SETTLED, merge_status
from workseal.rules.trust.actors import Actor
from workseal.rules.work import gates
from workseal.rules.work.items import Item, holds
from workseal.rules.work.leases import DEFAULT_TTL_SECONDS
from workseal.rules.work.readiness import DUSK
from workseal.rules.work.required_notes import NOT_APPROVED, OWN_WORK, due, shortfall
from workseal.rules.work.roles import Role, Trigger, triggers_from
from workseal.rules.work.situations import ActorFacts, ItemFacts


def invalid_transition(item: Item, trigger: Trigger) -> Obstacle:
    return Obstacle(
        Code.INVALID_TRANSITION,
        message=f"{item.id} is in {item.role}, where {trigger} doesn't apply.",
        remedy=_ways_on(item),
        ids=(item.id,),
    )


def not_claimable(item: Item) -> Obstacle:
    return Obstacle(
        Code.INVALID_TRANSITION,
        message=f"{item.id} is in {item.role}, where it can't be claimed.",
        remedy=_ways_on(item),
        ids=(item.id,),
    )


def _ways_on(item: Item) -> str:
    return f"From {item.role} it can take: {', '.join(triggers_from(item.role))}."


def blocked(facts: ItemFacts) -> Obstacle | None:
    """An item waits for its own blockers and for its ancestors'."""
    blockers = tuple(dict.fromkeys(facts.hold.blockers))
    if not blockers:
        return None
    through = "" if len(blockers) == len(facts.item.waiting_for) else ", counting its ancestors"
    return Obstacle(
        Code.BLOCKED,
        message=f"{facts.item.id} waits for {listed(blockers)}{through}.",
        remedy=f"Finish {listed(blockers)} first, or take other work.",
        ids=blockers,
    )


def paused(facts: ItemFacts) -> Obstacle | None:
    """Pausing an item pauses all below it."""
    if not (ids := facts.hold.paused):
        return None
    return Obstacle(
        Code.PAUSED,
        message=f"{facts.item.id} is under {listed(ids)}, which is paused.",
        remedy=f"RESUME {listed(ids)} first, or take other work.",
        ids=ids,
    )


def deferred(facts: ItemFacts) -> Obstacle | None:
    if facts.hold.deferral is None or facts.hold.deferral[0] <= facts.now:
        return None
    until, by = facts.hold.deferral
    return Obstacle(
        Code.DEFERRED,
        message=f"{facts.item.id} is deferred until {until.isoformat(timespec='seconds')}.",
        remedy=f"Wait, or have a maintainer bring forward the notBefore of {by}.",
        ids=(by,),
    )


def children_open(facts: ItemFacts) -> Obstacle | None:
    """A parent finishes after its children."""
    if not facts.item.open_children:
        return None
    return Obstacle(
        Code.CHILDREN_OPEN,
        message=f"{facts.item.id} has unfinished children: {listed(facts.open_children)}.",
        remedy="Complete or cancel them first.",
        ids=facts.open_children,
    )


def notes_missing(facts: ItemFacts, trigger: Trigger) -> Obstacle | None:
    item = facts.item
    owed = {rule: reason for rule in due(facts, trigger) if (reason := shortfall(rule, facts))}
    if not owed:
        return None
    waiting = [rule for rule, reason in owed.items() if reason.startswith(NOT_APPROVED)]
    unwritten = [rule for rule in owed if rule not in waiting]
    reviews = [rule.key for rule in unwritten if rule.role is Role.REVIEW]
    others = [rule.key for rule in unwritten if rule.independent and rule.key not in reviews]
    own = [rule.key for rule in unwritten if rule.key not in (*reviews, *others)]
    steps = [f"Write a note on {item.id} under each key: {', '.join(own)}."] if own else []
    if others:
        steps.append(f"Have someone who didn't work on it write: {', '.join(others)}.")
    if reviews:
        have = "Have" if item.role is Role.REVIEW else "Once it is in REVIEW, have"
        steps.append(f"{have} a reviewer write: {', '.join(reviews)}.")
    if waiting:
        ids = ", ".join(facts.notes[rule.key].id for rule in waiting)
        steps.append(f"Have a maintainer of another party approve: {ids}.")
    reasons = ", ".join(f"{rule.key} ({reason})" for rule, reason in owed.items())
    return Obstacle(
        Code.NOTES_MISSING,
        message=f"{item.id} lacks required notes: {reasons}.",
        remedy=" ".join(steps),
        ids=tuple(rule.key for rule in owed),
        cause=Cause.OWN_WORK if OWN_WORK in owed.values() else None,
    )


def review_required(facts: ItemFacts, trigger: Trigger) -> Obstacle | None:
    """Where the schema has review notes, COMPLETE can't skip REVIEW."""
    item = facts.item
    if trigger is not Trigger.COMPLETE or item.role is Role.REVIEW:
        return None
    if not facts.workflow.review_notes:
        return None
    return Obstacle(
        Code.REVIEW_REQUIRED,
        message=f"{item.id} must be reviewed before it is completed.",
        remedy="START it, then SUBMIT it." if item.role is Role.QUEUE else "SUBMIT it.",
        ids=(item.id,),
    )


def not_merged(facts: ItemFacts, trigger: Trigger) -> Obstacle | None:
    """Work that has a merge status is done only once it has been merged."""
    status = merge_status(facts.item, facts.workflow)
    if trigger is not Trigger.COMPLETE or status is None or status in SETTLED:
        return None
    let_go = "Release it if you hold it" if facts.item.role is Role.REVIEW else "SUBMIT it"
    return Obstacle(
        Code.NOT_MERGED,
        message=f"{facts.item.id} has not been merged: its merge status is {status}.",
        remedy=f"{let_go}. It completes when a merge steward sets MERGED or NOT_APPLICABLE.",
        ids=(facts.item.id,),
    )


def gate_closed(facts: ItemFacts, trigger: Trigger) -> Obstacle | None:
    """Its own gates up to this trigger, and its ancestors' gates before START."""
    own = [g.id for g in facts.gates if gates.holds_back(g, facts.item, facts.workers, trigger)]
    if not (ids := tuple(dict.fromkeys((*own, *facts.hold.gates)))):
        return None
    return Obstacle(
        Code.GATE_CLOSED,
        message=f"{facts.item.id} is behind a closed gate: {listed(ids)}.",
        remedy="Ask its keepers to pass it, or take other work.",
        ids=ids,
    )


def resource_busy(facts: ItemFacts) -> Obstacle | None:
    """An item may borrow its ancestor's lease, but not one that another is borrowing."""
    own = {lease.resource for lease in facts.leases if lease.item_id == facts.item.id}
    lenders = {ancestor.id for ancestor in facts.ancestors()} if facts.leases else set()
    busy = [x for x in facts.leases if x.resource not in own and x.item_id not in lenders]
    if not busy:
        return None
    free_at = max(lease.expires_at or facts.now for lease in busy)
    holds = listed(f"{lease.resource}, which {lease.item_id} holds" for lease in busy)
    if free_at == DUSK:
        when, wait = "It is free once its holder lets go", timedelta(seconds=DEFAULT_TTL_SECONDS)
    else:
        when, wait = f"Unless renewed, it is free by {free_at:%H:%M:%S} UTC", free_at - facts.now
    return Obstacle(
        Code.RESOURCE_BUSY,
        message=f"{facts.item.id} needs {holds}.",
        remedy=f"Take other work. {when}.",
        ids=tuple(dict.fromkeys(lease.item_id for lease in busy)),
        retry_after_ms=math.ceil(wait.total_seconds() * 1000),
    )


def lender_left(facts: ItemFacts, branch: Container[str]) -> Obstacle | None:
    """A branch that is moved can't take a borrowed lease away from under its lender."""
    own = {lease.resource for lease in facts.leases if lease.item_id == facts.item.id}
    outside = (x for x in facts.leases if x.resource in own and x.item_id not in branch)
    return resource_busy(replace(facts, leases=tuple(outside)))


def not_independent(facts: ItemFacts, reviewer: Actor) -> Obstacle | None:
    """Claiming a review that one can't give would only keep others from giving it."""
    item = facts.item
    is_own_work = item.role is Role.REVIEW and reviewer.party in facts.workers
    if not is_own_work or facts.workflow.allows_self_review:
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{reviewer.name} worked on {item.id}, and so can't review it.",
        remedy="Leave the review to another actor, or RETURN the item to work on it.",
        ids=(item.id,),
        cause=Cause.OWN_WORK,
    )


def is_holder(facts: ItemFacts, actor: Actor) -> bool:
    return holds(actor, facts.item, facts.now)


def not_holder(facts: ItemFacts, actor: Actor) -> Obstacle | None:
    return None if is_holder(facts, actor) else _held_by_another(facts, Code.NOT_HOLDER)


def already_claimed(facts: ItemFacts) -> Obstacle | None:
    return _held_by_another(facts, Code.ALREADY_CLAIMED)


def _held_by_another(facts: ItemFacts, code: Code) -> Obstacle | None:
    if (claim := facts.item.live_claim(facts.now)) is None:
        return None
    until = claim.expires_at.isoformat(timespec="seconds") if claim.expires_at else "it lets go"
    holder = f"{facts.holder.name} ({claim.actor_id})" if facts.holder else claim.actor_id
    return Obstacle(
        code,
        message=f"{claim.item_id} is held by {holder} until {until}.",
        remedy="Take other work, or wait until that claim ends.",
        ids=(claim.item_id, claim.actor_id),
    )


def at_capacity(facts: ItemFacts, claimant: ActorFacts) -> Obstacle | None:
    """Claims below an item that the actor holds are free, so that it can split its own work."""
    if claimant.tasks and any(ancestor.id in claimant.tasks for ancestor in facts.ancestors()):
        return None
    return has_no_room(claimant)


def has_no_room(claimant: ActorFacts) -> Obstacle | None:
    actor, tasks = claimant.actor, claimant.tasks
    if actor.max_concurrent_tasks is None or len(tasks) < actor.max_concurrent_tasks:
        return None
    return Obstacle(
        Code.AT_CAPACITY,
        message=f"{actor.name} already holds {listed(tasks)}, which is all that it may.",
        remedy="Finish or release a claim first.",
        ids=tasks,
    )
