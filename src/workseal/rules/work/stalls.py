"""Work that has begun and is going nowhere."""

from workseal.rules.work.required_notes import shortfall
from workseal.rules.work.situations import ItemFacts

DROPS_THAT_STALL = 3


def is_stalled(facts: ItemFacts) -> bool:
    """In WORK or REVIEW: it owes a note, its claim has lapsed, or it keeps being dropped."""
    item = facts.item
    has_lapsed = item.claim is not None and not item.claim.is_live(facts.now)
    awaits_children = facts.workflow.is_container and item.open_children
    owes_note = not awaits_children and any(
        shortfall(rule, facts)
        for rule in facts.workflow.notes
        if rule.required and rule.role is item.role
    )
    return owes_note or has_lapsed or item.drops >= DROPS_THAT_STALL
