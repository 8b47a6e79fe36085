"""Posts a message to each steward whose trigger a command has fired."""

from collections.abc import Iterable

from workseal.engine.change import Change
from workseal.engine.fleet.roster import agents_in_role, post
from workseal.engine.situations import situation_of
from workseal.engine.working_set import WorkingSet
from workseal.rules.events import Event
from workseal.rules.fleet import channels
from workseal.rules.fleet.agents import TASK_COMPLETED, AgentRole
from workseal.rules.work.evaluator import is_reviewed
from workseal.rules.work.roles import Role


async def tell_stewards(change: Change, events: Iterable[Event], item_ids: list[str]) -> None:
    """The messages that this posts fire no trigger themselves."""
    state = change.state
    wanted = state.workspace.triggers
    firings = [
        (trigger, event.item_id, event.seq)
        for event in events
        for trigger in channels.triggers_of(event)
        if trigger in wanted
    ]
    if TASK_COMPLETED in wanted:
        done = [item_id for item_id in item_ids if await _is_newly_reviewed(state, item_id)]
        firings += [(TASK_COMPLETED, item_id, state.workspace.seq) for item_id in done]
    for steward in await agents_in_role(state, AgentRole.STEWARD) if firings else ():
        for trigger, item_id, seq in firings:
            if trigger in steward.triggers:
                about = f" on {item_id}" if item_id else ""
                post(change, steward, trigger, f"{trigger}{about}, at event {seq}.", item_id)


async def _is_newly_reviewed(state: WorkingSet, item_id: str) -> bool:
    """True once for each submission, and again if its review was voided and then met again."""
    item = state.items[item_id]
    if item.role is not Role.REVIEW or not item.trusted:
        return False
    was_announced = item.announced_seq == item.submitted_seq
    is_met = is_reviewed(await situation_of(state, item_id))
    if is_met != was_announced:
        announced_seq = item.submitted_seq if is_met else None
        state.items.put(item_id, item._replace(announced_seq=announced_seq))
    return is_met and not was_announced
