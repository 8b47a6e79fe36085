"""Keeping a host's notes on the items that they bind."""

from collections.abc import Collection

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.refusals import require
from workseal.rules.fleet import state_checks


async def refuse_shedding(change: Change, doing: str, item_ids: Collection[str]) -> None:
    """`item_ids` are the items whose protected state would no longer bind what it did."""
    if not state_checks.is_host(change.actor):
        await change.graph.load(want_all(Fact.TASK_STATE, item_ids))
        states = filter(None, map(change.graph.task_states.get, item_ids))
        require(state_checks.may_shed(change.actor, doing, states))
