"""The filter of a mutation that picks items."""

from workseal.graph.change import Change
from workseal.graph.facts import Fact, Wanted, want
from workseal.rules.work.items import ItemFilter


def facts_for(wanted: ItemFilter | None) -> Wanted:
    if wanted is None:
        return set()
    holder = want(Fact.ACTOR, wanted.claimed_by) | want(Fact.ACTOR_NAME, wanted.claimed_by)
    return want(Fact.ITEM, wanted.under, wanted.parent_id) | holder


async def require_names(change: Change, wanted: ItemFilter | None) -> None:
    """Refuse a filter that names an unknown item or actor, rather than find no work."""
    if wanted is None:
        return
    await change.graph.load(facts_for(wanted))
    for item_id in (wanted.under, wanted.parent_id):
        if item_id is not None:
            await change.item(item_id)
    if wanted.claimed_by is not None:
        change.actor_called(wanted.claimed_by)
