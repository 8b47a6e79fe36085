"""Says what the reader of a briefing should do next, from what the evaluator would tell it."""

from collections.abc import Mapping, Sequence

from workseal.refusals import Code, Obstacle
from workseal.rules.code import demands
from workseal.rules.fleet.briefings import named
from workseal.rules.trust.actors import Access, Actor
from workseal.rules.work import obstacles, required_notes
from workseal.rules.work.evaluator import needs_no_more_from
from workseal.rules.work.roles import FORWARD, Role, Trigger
from workseal.rules.work.situations import Situation

Moves = Mapping[Trigger, Sequence[Obstacle]]

_HELD_BACK = {Code.BLOCKED, Code.PAUSED, Code.DEFERRED}
# A reviewer is there to clear these, so they are no news to it.
_AWAITS_REVIEW = {Code.APPROVAL_MISSING, Code.NOT_LANDED}


def next_step(situation: Situation, reader: Actor | None, moves: Moves) -> str:
    """One or two sentences in our own words. The only names in them are quoted keys."""
    item, codes = situation.item, {o.code for t in FORWARD for o in moves.get(t, ())}
    if item.role is Role.TERMINAL:
        return "Nothing: it is finished."
    if reader is None or not reader.has(Access.WORK):
        return "Nothing: you may only read."
    if item.role is Role.BLOCKED:
        if moves[Trigger.RESUME]:
            return "Take other work. It is paused, and resuming it is not for you."
        return "It is paused. RESUME it only once the reason for that is gone."
    if Code.NOT_HOLDER in codes:
        return "Take other work. Another actor holds it."
    if codes & _HELD_BACK or obstacles.gate_closed(situation, Trigger.START):
        return "Take other work. It is held back, as Next moves says."
    if item.open_children:
        return "Work on its unfinished children, which Next moves names."
    if item.role is Role.REVIEW:
        return _in_review(situation, reader)
    steps = [] if obstacles.is_holder(situation, reader) else ["claim it"]
    if item.role is Role.QUEUE and (first := _notes(situation, Role.QUEUE)):
        return _sentence([*steps, *first, "START it"])
    steps += ["START it"] if item.role is Role.QUEUE and not steps else []
    return _sentence([*steps, "do the work", *_notes(situation, Role.WORK), _ending(situation)])


def worth_telling(situation: Situation, reader: Actor | None, moves: Moves) -> Moves:
    """The moves that lead on, and of the others only those that are open."""
    is_reviewer = reader is not None and _may_review(situation, reader)
    told: dict[Trigger, Sequence[Obstacle]] = {}
    for trigger, found in moves.items():
        if not found or trigger in (*FORWARD, Trigger.RESUME):
            news = [o for o in found if not (is_reviewer and o.code in _AWAITS_REVIEW)]
            told |= {trigger: news} if news or not found else {}
    return told


def _may_review(situation: Situation, reader: Actor) -> bool:
    is_independent = not obstacles.not_independent(situation, reader)
    is_wanted = not needs_no_more_from(situation, reader)
    return situation.item.role is Role.REVIEW and is_independent and is_wanted


def _in_review(situation: Situation, reader: Actor) -> str:
    if needs_no_more_from(situation, reader):
        return "Take other work. It needs nothing from you, and Next moves says what it waits for."
    if not _may_review(situation, reader):
        return "Take other work. You worked on it, so someone else reviews it."
    needs_decision = demands.lacks_approvals(situation) or demands.lacks_person(situation)
    verdict = "approve it or request changes" if needs_decision else "COMPLETE it or RETURN it"
    return _sentence(["review the work", *_notes(situation, Role.REVIEW), verdict])


def _ending(situation: Situation) -> str:
    if demands.needs_commit(situation):
        return "commit it and submit that commit"
    return "SUBMIT it" if obstacles.needs_review(situation) else "COMPLETE it"


def _notes(situation: Situation, role: Role) -> list[str]:
    owed = [r for r in required_notes.expected_in(situation) if r.required and not r.is_met]
    keys = [named(rule.key) for rule in owed if rule.role is role]
    return [f"write the note{'s' * (len(keys) > 1)} {', '.join(keys)}"] if keys else []


def _sentence(steps: Sequence[str]) -> str:
    text = f"{', '.join(steps[:-1])}, and then {steps[-1]}."
    return text[0].upper() + text[1:]
