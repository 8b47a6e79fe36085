"""Work that has begun and is going nowhere."""

from workseal.rules.work.required_notes import shortfall
from workseal.rules.work.situations import Situation

DROPS_THAT_STALL = 3


def is_stalled(situation: Situation) -> bool:
    """In WORK or REVIEW: it owes a note, its claim has lapsed, or it keeps being dropped."""
    item = situation.item
    has_lapsed = item.claim is not None and not item.claim.is_live(situation.now)
    awaits_children = situation.workflow.is_container and item.open_children
    owes_note = not awaits_children and any(
        shortfall(rule, situation)
        for rule in situation.workflow.notes
        if rule.required and rule.role is item.role
    )
    return owes_note or has_lapsed or item.drops >= DROPS_THAT_STALL
