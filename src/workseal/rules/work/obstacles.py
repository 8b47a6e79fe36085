"""One function for each thing that can stand in an item's way. The evaluator picks among them."""

import math
from collections.abc import Container
from dataclasses import replace
from datetime import timedelta

from workseal.refusals import Cause, Code, Obstacle, listed
from workseal.rules.code import demands
from workseal.rules.fleet.merges import SETTLED, merge_status
from workseal.rules.trust.actors import Actor
from workseal.rules.work import gates
from workseal.rules.work.items import Item, holds
from workseal.rules.work.leases import DEFAULT_TTL_SECONDS
from workseal.rules.work.readiness import LATEST
from workseal.rules.work.required_notes import NOT_APPROVED, OWN_WORK, due, shortfall
from workseal.rules.work.roles import Role, Trigger, triggers_from
from workseal.rules.work.situations import ActorSituation, Situation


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


def blocked(situation: Situation) -> Obstacle | None:
    """An item waits for its own blockers and for its ancestors'."""
    blockers = tuple(dict.fromkeys(situation.blockage.blockers))
    if not blockers:
        return None
    through = "" if len(blockers) == len(situation.item.waiting_for) else ", counting its ancestors"
    return Obstacle(
        Code.BLOCKED,
        message=f"{situation.item.id} waits for {listed(blockers)}{through}.",
        remedy=f"Finish {listed(blockers)} first, or take other work.",
        ids=blockers,
    )


def paused(situation: Situation) -> Obstacle | None:
    """Pausing an item pauses all below it."""
    if not (ids := situation.blockage.paused):
        return None
    return Obstacle(
        Code.PAUSED,
        message=f"{situation.item.id} is under {listed(ids)}, which is paused.",
        remedy=f"Take other work until whoever paused {listed(ids)} resumes it.",
        ids=ids,
    )


def deferred(situation: Situation) -> Obstacle | None:
    if situation.blockage.deferral is None or situation.blockage.deferral[0] <= situation.now:
        return None
    until, by = situation.blockage.deferral
    return Obstacle(
        Code.DEFERRED,
        message=f"{situation.item.id} is deferred until {until.isoformat(timespec='seconds')}.",
        remedy=f"Wait, or have a maintainer bring forward the notBefore of {by}.",
        ids=(by,),
    )


def children_open(situation: Situation) -> Obstacle | None:
    """A parent finishes after its children."""
    if not situation.item.open_children:
        return None
    return Obstacle(
        Code.CHILDREN_OPEN,
        message=f"{situation.item.id} has unfinished children: {listed(situation.open_children)}.",
        remedy="Finish them first.",
        ids=situation.open_children,
    )


def notes_missing(situation: Situation, trigger: Trigger) -> Obstacle | None:
    item = situation.item
    owed = {
        rule: reason for rule in due(situation, trigger) if (reason := shortfall(rule, situation))
    }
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
        ids = ", ".join(situation.notes[rule.key].id for rule in waiting)
        steps.append(f"Have a maintainer of another party approve: {ids}.")
    reasons = ", ".join(f"{rule.key} ({reason})" for rule, reason in owed.items())
    return Obstacle(
        Code.NOTES_MISSING,
        message=f"{item.id} lacks required notes: {reasons}.",
        remedy=" ".join(steps),
        ids=tuple(rule.key for rule in owed),
        cause=Cause.OWN_WORK if OWN_WORK in owed.values() else None,
    )


def needs_review(situation: Situation) -> bool:
    """Whether it has review notes or needs approvals. Submitting a commit has its own obstacle."""
    needs_approvals = demands.required_reviews(situation).count > 0
    return situation.workflow.needs_review or (
        needs_approvals and not demands.needs_commit(situation)
    )


def review_required(situation: Situation, trigger: Trigger) -> Obstacle | None:
    """Where an item needs a review, COMPLETE can't skip REVIEW."""
    item = situation.item
    if trigger is not Trigger.COMPLETE or item.role is Role.REVIEW:
        return None
    if not needs_review(situation):
        return None
    return Obstacle(
        Code.REVIEW_REQUIRED,
        message=f"{item.id} must be reviewed before it is completed.",
        remedy="START it, then SUBMIT it." if item.role is Role.QUEUE else "SUBMIT it.",
        ids=(item.id,),
    )


def not_merged(situation: Situation, trigger: Trigger) -> Obstacle | None:
    """Work that has a merge status is done only once it has been merged. Code must land."""
    status = merge_status(situation.item, situation.workflow)
    if trigger is not Trigger.COMPLETE or status is None or status in SETTLED:
        return None
    if demands.is_governed(situation):
        return None
    let_go = "Release it if you hold it" if situation.item.role is Role.REVIEW else "SUBMIT it"
    return Obstacle(
        Code.NOT_MERGED,
        message=f"{situation.item.id} has not been merged: its merge status is {status}.",
        remedy=f"{let_go}. It completes when a merge steward sets MERGED or NOT_APPLICABLE.",
        ids=(situation.item.id,),
    )


def gate_closed(situation: Situation, trigger: Trigger) -> Obstacle | None:
    """Its own gates up to this trigger, and its ancestors' gates before START."""
    own = [
        g.id
        for g in situation.gates
        if gates.holds_back(g, situation.item, situation.workers, trigger)
    ]
    if not (ids := tuple(dict.fromkeys((*own, *situation.blockage.gates)))):
        return None
    return Obstacle(
        Code.GATE_CLOSED,
        message=f"{situation.item.id} is behind a closed gate: {listed(ids)}.",
        remedy="Ask its keepers to pass it, or take other work.",
        ids=ids,
    )


def resource_busy(situation: Situation) -> Obstacle | None:
    """Another item has a lease on one of its resources.

    An item may borrow an ancestor's lease, unless another item is borrowing it.
    """
    own = {lease.resource for lease in situation.leases if lease.item_id == situation.item.id}
    lenders = {ancestor.id for ancestor in situation.ancestors()} if situation.leases else set()
    busy = [x for x in situation.leases if x.resource not in own and x.item_id not in lenders]
    if not busy:
        return None
    free_at = max(lease.expires_at or situation.now for lease in busy)
    holds = listed(f"{lease.resource}, which {lease.item_id} holds" for lease in busy)
    if free_at == LATEST:
        when, wait = "It is free once its holder lets go", timedelta(seconds=DEFAULT_TTL_SECONDS)
    else:
        when, wait = (
            f"Unless renewed, it is free by {free_at:%H:%M:%S} UTC",
            free_at - situation.now,
        )
    return Obstacle(
        Code.RESOURCE_BUSY,
        message=f"{situation.item.id} needs {holds}.",
        remedy=f"Take other work. {when}.",
        ids=tuple(dict.fromkeys(lease.item_id for lease in busy)),
        retry_after_ms=math.ceil(wait.total_seconds() * 1000),
    )


def leaves_its_lender(situation: Situation, branch: Container[str]) -> Obstacle | None:
    """An item that borrows an ancestor's lease can't be moved out from under that ancestor."""
    own = {lease.resource for lease in situation.leases if lease.item_id == situation.item.id}
    outside = (x for x in situation.leases if x.resource in own and x.item_id not in branch)
    return resource_busy(replace(situation, leases=tuple(outside)))


def not_independent(situation: Situation, reviewer: Actor) -> Obstacle | None:
    """A worker can't claim the item's review, since it would only keep reviewers from giving it."""
    item = situation.item
    is_own_work = item.role is Role.REVIEW and reviewer.party in demands.authors(situation)
    if not is_own_work or (
        situation.workflow.allows_self_review and not demands.required_reviews(situation).count
    ):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message=f"{reviewer.name} worked on {item.id}, and so can't review it.",
        remedy="Leave the review to another actor, or RETURN the item to work on it.",
        ids=(item.id,),
        cause=Cause.OWN_WORK,
    )


def is_holder(situation: Situation, actor: Actor) -> bool:
    return holds(actor, situation.item, situation.now)


def not_holder(situation: Situation, actor: Actor) -> Obstacle | None:
    return None if is_holder(situation, actor) else _held_by_another(situation, Code.NOT_HOLDER)


def already_claimed(situation: Situation) -> Obstacle | None:
    return _held_by_another(situation, Code.ALREADY_CLAIMED)


def _held_by_another(situation: Situation, code: Code) -> Obstacle | None:
    if (claim := situation.item.live_claim(situation.now)) is None:
        return None
    until = claim.expires_at.isoformat(timespec="seconds") if claim.expires_at else "it lets go"
    holder = f"{situation.holder.name} ({claim.actor_id})" if situation.holder else claim.actor_id
    return Obstacle(
        code,
        message=f"{claim.item_id} is held by {holder} until {until}.",
        remedy="Take other work, or wait until that claim ends.",
        ids=(claim.item_id, claim.actor_id),
    )


def at_capacity(situation: Situation, claimant: ActorSituation) -> Obstacle | None:
    """Claims below an item that the actor holds are free, so that it can split its own work."""
    if claimant.tasks and any(ancestor.id in claimant.tasks for ancestor in situation.ancestors()):
        return None
    return has_no_room(claimant)


def has_no_room(claimant: ActorSituation) -> Obstacle | None:
    actor, tasks = claimant.actor, claimant.tasks
    if actor.max_concurrent_tasks is None or len(tasks) < actor.max_concurrent_tasks:
        return None
    return Obstacle(
        Code.AT_CAPACITY,
        message=f"{actor.name} already holds {listed(tasks)}, which is all that it may.",
        remedy="Finish or release a claim first.",
        ids=tasks,
    )
