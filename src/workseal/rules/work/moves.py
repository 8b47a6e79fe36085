"""What a move that the evaluator has allowed does to an item."""

from workseal.rules.code import demands
from workseal.rules.code.evidence import NO_EVIDENCE
from workseal.rules.config.model import Approval, Config
from workseal.rules.trust.actors import Actor
from workseal.rules.trust.attribution import Attribution
from workseal.rules.work.claims import HoldEnd
from workseal.rules.work.gates import counted
from workseal.rules.work.items import Item
from workseal.rules.work.required_notes import due, shortfall
from workseal.rules.work.roles import BACKWARD, FORWARD, TARGETS, Outcome, Role, Trigger
from workseal.rules.work.situations import Situation

_OUTCOMES = {Trigger.COMPLETE: Outcome.DONE, Trigger.CANCEL: Outcome.CANCELLED}


def target(item: Item, trigger: Trigger, *, is_cascade: bool = False) -> Role:
    if is_cascade and trigger is Trigger.REOPEN:
        return Role.WORK  # It has an unfinished child again, and so has begun.
    return TARGETS.get(trigger) or item.paused_from or Role.QUEUE


def moved(
    item: Item, trigger: Trigger, role: Role, mover: Actor, by: Attribution, *, is_work: bool = True
) -> Item:
    pauses = role is Role.BLOCKED
    if trigger is Trigger.SUBMIT:
        item = (worked_on(item, mover) if is_work else item)._replace(submitted_seq=by.seq)
    elif role is Role.WORK and item.live_claim(by.at):
        item = worked_on(item, mover)
    return item._replace(
        drops=0 if trigger is Trigger.REOPEN else item.drops,
        role=role,
        moved_seq=by.seq if trigger in FORWARD else item.moved_seq,
        round_seq=by.seq if trigger in BACKWARD else item.round_seq,
        outcome=_OUTCOMES.get(trigger),
        finished_at=by.at if role is Role.TERMINAL else None,
        paused_from=item.role if pauses else None,
        paused_by=mover.id if pauses else None,
        version=item.version + 1,
        updated_at=by.at,
    )


def worked_on(item: Item, worker: Actor) -> Item:
    if worker.party in item.workers:
        return item
    return item._replace(workers=(*item.workers, worker.party))


def claim_end(trigger: Trigger, by_holder: bool) -> HoldEnd | None:
    """How this move ends the item's claim, if it does."""
    if trigger is Trigger.START:
        return None
    return lease_end(trigger) if by_holder else HoldEnd.FORCED


def lease_end(trigger: Trigger) -> HoldEnd:
    return HoldEnd.RELEASED if trigger is Trigger.BLOCK else HoldEnd.FINISHED


def relied_on(situation: Situation, trigger: Trigger) -> tuple[list[str], list[int]]:
    """The notes that let this move through, and events such as approvals and checks."""
    if trigger not in FORWARD:
        return [], []
    used = [
        (rule, situation.notes[rule.key])
        for rule in due(situation, trigger)
        if not shortfall(rule, situation)
    ]
    seqs = [note.review_seq for rule, note in used if rule.approval is not Approval.NONE]
    seqs += [note.attribution.endorsed_seq for _, note in used]
    for gate in situation.gates:
        if FORWARD.index(gate.before) <= FORWARD.index(trigger):
            seqs += [given.seq for given in counted(gate, situation.item, situation.workers)]
    if trigger is Trigger.COMPLETE and situation.code is not NO_EVIDENCE:
        seqs += demands.relied_on(situation)
    return [note.id for _, note in used], [seq for seq in seqs if seq]


_DEFAULTS = {"start": "in-progress", "complete": "done", "cascade": "done", "block": "blocked"}


def label_after(
    trigger: Trigger, before: str | None, config: Config, is_cascade: bool
) -> str | None:
    """The item's status label after a move.

    A move that has no label clears it, except BLOCK. Configured labels replace all the defaults.
    """
    labels = _DEFAULTS if config.status_labels is None else config.status_labels
    match trigger:
        case Trigger.CANCEL:
            return "cancelled"
        case Trigger.BLOCK:
            return labels.get("block") or before
        case Trigger.COMPLETE if is_cascade:
            return labels.get("cascade", labels.get("complete"))
        case Trigger.REOPEN if is_cascade:  # It goes back to WORK, not to QUEUE.
            return labels.get("start")
        case Trigger.SUBMIT | Trigger.RETURN:  # Task Orchestrator's `start` covers these too.
            return labels.get(trigger.lower(), labels.get("start"))
        case _:
            return labels.get(trigger.lower())
