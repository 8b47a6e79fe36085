"""What a move that the evaluator has allowed does to an item."""

from dataclasses import replace

from workseal.rules.actors import Actor
from workseal.rules.facts import ItemFacts
from workseal.rules.items import Item
from workseal.rules.notes import shortfall
from workseal.rules.roles import FORWARD, TARGETS, Outcome, Role, Trigger, passed
from workseal.rules.tenures import HoldEnd
from workseal.rules.trust import Attribution

_OUTCOMES = {Trigger.COMPLETE: Outcome.DONE, Trigger.CANCEL: Outcome.CANCELLED}


def target(item: Item, trigger: Trigger, *, is_cascade: bool = False) -> Role:
    if is_cascade and trigger is Trigger.REOPEN:
        return Role.WORK  # It has an unfinished child again, and so has begun.
    return TARGETS.get(trigger) or item.paused_from or Role.QUEUE


def moved(item: Item, trigger: Trigger, role: Role, mover: Actor, by: Attribution) -> Item:
    pauses = role is Role.BLOCKED
    if trigger is Trigger.SUBMIT:
        item = replace(worked_on(item, mover), submitted_seq=by.seq)
    elif role is Role.WORK and item.live_claim(by.at):
        item = worked_on(item, mover)
    return replace(
        item,
        drops=0 if trigger is Trigger.REOPEN else item.drops,
        role=role,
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
    return replace(item, workers=(*item.workers, worker.party))


def claim_end(trigger: Trigger, by_holder: bool) -> HoldEnd | None:
    """How this move ends the item's claim, if it does."""
    if trigger is Trigger.START:
        return None
    return lease_end(trigger) if by_holder else HoldEnd.FORCED


def lease_end(trigger: Trigger) -> HoldEnd:
    return HoldEnd.RELEASED if trigger is Trigger.BLOCK else HoldEnd.FINISHED


def relied_on(facts: ItemFacts, trigger: Trigger) -> list[str]:
    """The notes that let this move through its gates."""
    roles = passed(facts.item.role, trigger) if trigger in FORWARD else ()
    return [
        note.id
        for rule in facts.workflow.notes
        if rule.required and rule.role in roles
        if (note := facts.notes.get(rule.key)) and not shortfall(rule, note, facts.item)
    ]
