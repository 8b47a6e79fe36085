"""The one evaluator. Every move, every claim and `Item.obstacles` ask it, and all obey it."""

from dataclasses import replace

from workseal.refusals import Code, Obstacle, found
from workseal.rules.code import demands
from workseal.rules.code import obstacles as code
from workseal.rules.code.evidence import NO_EVIDENCE
from workseal.rules.trust.actors import Access, Actor, ActorKind, needs
from workseal.rules.work import obstacles as check
from workseal.rules.work.moves import target
from workseal.rules.work.roles import ACTIVE, FORWARD, SOURCES, Role, Trigger
from workseal.rules.work.situations import ActorSituation, Situation


def move_obstacles(situation: Situation, mover: ActorSituation, trigger: Trigger) -> list[Obstacle]:
    """Every reason why this actor can't make this move now."""
    item = situation.item
    if item.role not in SOURCES[trigger]:
        return found(
            [_lacks_access(situation, mover, trigger), check.invalid_transition(item, trigger)]
        )
    takes_claim = trigger is Trigger.START and not check.is_holder(situation, mover.actor)
    overrules = trigger in (Trigger.BLOCK, Trigger.CANCEL) and mover.actor.has(Access.MAINTAIN)
    return found(
        [
            _lacks_access(situation, mover, trigger),
            *gate_obstacles(
                as_moved_by(situation, mover.actor, trigger), trigger, takes_claim=takes_claim
            ),
            None if overrules else check.not_holder(situation, mover.actor),
            check.at_capacity(situation, mover) if takes_claim else None,
            check.resource_busy(situation) if target(item, trigger) is Role.WORK else None,
        ]
    )


def as_moved_by(situation: Situation, mover: Actor, trigger: Trigger) -> Situation:
    """The situation with the mover among the item's workers, if this move is work on it.

    Then the mover's own notes and approvals don't count as independent. These moves are work:
    - starting it;
    - submitting it;
    - completing it when nobody has worked on it. Otherwise an actor could skip the claim, and then
      count as independent of its own work.
    """
    item = situation.item
    is_sole_work = trigger is Trigger.COMPLETE and not (item.workers or item.done_children)
    if trigger in (Trigger.START, Trigger.SUBMIT) or (
        is_sole_work and item.role is not Role.REVIEW
    ):
        return replace(situation, workers=situation.workers | {mover.party})
    return situation


def gate_obstacles(situation: Situation, trigger: Trigger, *, takes_claim: bool) -> list[Obstacle]:
    """The obstacles to a move that are the same for every actor."""
    if trigger not in FORWARD:
        return found([check.children_open(situation)]) if trigger is Trigger.CANCEL else []
    return found(
        [
            *_held_back(situation),
            check.children_open(situation) if takes_claim or trigger is not Trigger.START else None,
            check.notes_missing(situation, trigger),
            check.review_required(situation, trigger),
            check.gate_closed(situation, trigger),
            check.not_merged(situation, trigger),
            *_code_obstacles(situation, trigger),
        ]
    )


def _code_obstacles(situation: Situation, trigger: Trigger) -> list[Obstacle | None]:
    if situation.code is NO_EVIDENCE:
        return []
    if trigger is not Trigger.COMPLETE:
        return [code.commit_required(situation, trigger)]
    return [
        code.commit_required(situation, trigger),
        code.checks_failed(situation),
        code.checks_missing(situation),
        code.approval_missing(situation),
        code.person_required(situation),
        code.follows_another(situation),
        code.not_landed(situation),
    ]


def landing_obstacles(situation: Situation) -> list[Obstacle]:
    """Why its submission can't land: all that would then still keep the item from completing."""
    if outside := code.not_in_review(situation.item):
        return [outside]
    obstacles = gate_obstacles(situation, Trigger.COMPLETE, takes_claim=False)
    landing_itself = code.not_landed(situation)
    return [obstacle for obstacle in obstacles if obstacle != landing_itself]


def review_obstacles(situation: Situation) -> list[Obstacle]:
    """Why the item's review is not yet met, so that its work can't be merged."""
    is_submitted = situation.item.role is Role.REVIEW
    return found(
        [
            check.review_required(situation, Trigger.COMPLETE),
            check.notes_missing(situation, Trigger.COMPLETE) if is_submitted else None,
            check.gate_closed(situation, Trigger.COMPLETE),
            code.approval_missing(situation),
            code.person_required(situation),
        ]
    )


def is_reviewed(situation: Situation) -> bool:
    return situation.item.role is Role.REVIEW and not review_obstacles(situation)


def needs_no_more_from(situation: Situation, reviewer: Actor | None) -> bool:
    """Whether an item in REVIEW waits only for its merge, or for other reviewers' decisions."""
    if situation.item.role is not Role.REVIEW:
        return False
    lacking = {obstacle.code for obstacle in review_obstacles(situation)}
    if not lacking:
        is_submitted = demands.open_submission(situation) is not None
        return is_submitted or bool(check.not_merged(situation, Trigger.COMPLETE))
    if reviewer is None or lacking - {Code.APPROVAL_MISSING, Code.PERSON_REQUIRED}:
        return False
    if reviewer.kind is ActorKind.PERSON and Code.PERSON_REQUIRED in lacking:
        return False
    has_approved = any(each.party == reviewer.party for each in demands.approvals(situation))
    return has_approved or Code.APPROVAL_MISSING not in lacking


def claim_obstacles(
    situation: Situation, claimant: ActorSituation, *, starts: bool
) -> list[Obstacle]:
    """Every reason why this actor can't claim the item now, and with `starts` get to work on it."""
    role = situation.item.role
    busy = (
        check.resource_busy(situation)
        if role is Role.WORK or (starts and role is Role.QUEUE)
        else None
    )
    if check.is_holder(situation, claimant.actor):  # Renewing needs only its leases.
        return found([busy])
    if role not in ACTIVE:
        return [check.not_claimable(situation.item)]
    return found(
        [
            check.already_claimed(situation),
            *_held_back(situation),
            check.children_open(situation),
            check.gate_closed(situation, Trigger.START),
            check.not_independent(situation, claimant.actor),
            check.at_capacity(situation, claimant),
            busy,
        ]
    )


def _held_back(situation: Situation) -> list[Obstacle | None]:
    return [check.blocked(situation), check.paused(situation), check.deferred(situation)]


def _lacks_access(situation: Situation, mover: ActorSituation, trigger: Trigger) -> Obstacle | None:
    """Loosening a gate needs MAINTAIN, unless an actor is undoing its own mistake."""
    item, actor = situation.item, mover.actor
    match trigger:
        case Trigger.REOPEN:
            doing = "Reopening an item"
        case Trigger.RESUME if item.paused_from and item.paused_by not in actor.acts_as:
            doing = "Resuming what another paused"
        case Trigger.CANCEL if item.created_by not in actor.acts_as:
            doing = "Cancelling another's item"
        case Trigger.CANCEL if mover.others_wait:
            doing = "Cancelling an item that another made something wait for"
        case Trigger.CANCEL if check.gate_closed(situation, Trigger.COMPLETE):
            doing = "Cancelling an item that is behind a closed gate"
        case _:
            return None
    return needs(actor, Access.MAINTAIN, doing, item.id)
